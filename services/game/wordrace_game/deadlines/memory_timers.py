"""Punctual timers for what this worker holds. They are lost with it, unlike the reminders."""

import asyncio
import contextlib
import heapq
from collections.abc import Awaitable, Callable

from wordrace_shared.contracts.errors import NoReply, Refusal
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.runtime.tasks import Tasks

# Longer than any race. What lies beyond is left to the reminders.
HORIZON_MS = 1_000_000
MAX_TIMERS = 500_000
# The clock is polled, since it may be set while we sleep.
TICK_S = 0.05


class Timers:
    def __init__(
        self, wake: Callable[[str], Awaitable[object]], clock: Clock, tasks: Tasks
    ) -> None:
        self._wake = wake
        self._clock = clock
        self._tasks = tasks
        self._due_ms: dict[str, int] = {}
        self._heap: list[tuple[int, str]] = []

    def set(self, key: str, at_ms: int | None) -> None:
        """Wake the key at that time, in place of any other. None cancels its timer."""
        if at_ms == self._due_ms.get(key):
            return
        if at_ms is None:
            self._due_ms.pop(key, None)
        # One that is overdue could not be stored. Trying again is the reminders' job.
        elif -TICK_S * 1000 < at_ms - self._clock() < HORIZON_MS and len(self._heap) < MAX_TIMERS:
            self._due_ms[key] = at_ms
            heapq.heappush(self._heap, (at_ms, key))

    async def run(self) -> None:
        while True:
            await asyncio.sleep(TICK_S)
            now_ms = self._clock()
            while self._heap and self._heap[0][0] <= now_ms:
                at_ms, key = heapq.heappop(self._heap)
                if self._due_ms.get(key) == at_ms:
                    del self._due_ms[key]
                    self._tasks.spawn(self._fire(key))

    async def _fire(self, key: str) -> None:
        with contextlib.suppress(NoReply, Refusal):
            await self._wake(key)
