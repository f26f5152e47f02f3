"""Starts and ends the matches that this worker holds, on time."""

import asyncio
import contextlib
import heapq

from wordrace_shared.contracts.errors import NoReply, Refusal
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.runtime.tasks import Tasks

from ..match.due_times import due_ms
from ..match.state import Match
from ..play.match_store import Matches

# Longer than any race. What lies beyond is left to the reminders.
HORIZON_MS = 1_000_000
MAX_TIMERS = 500_000
# The clock is polled, since it may be set while we sleep.
TICK_S = 0.05


class Timers:
    def __init__(self, matches: Matches, clock: Clock, tasks: Tasks) -> None:
        self._matches = matches
        self._clock = clock
        self._tasks = tasks
        self._set: dict[str, int] = {}
        self._heap: list[tuple[int, str]] = []

    def watch(self, match: Match) -> None:
        at_ms = due_ms(match)
        if at_ms == self._set.get(match.id):
            return
        if at_ms is None:
            self._set.pop(match.id, None)
        # One that is overdue could not be stored. Trying again is the reminders' job.
        elif -TICK_S * 1000 < at_ms - self._clock() < HORIZON_MS and len(self._heap) < MAX_TIMERS:
            self._set[match.id] = at_ms
            heapq.heappush(self._heap, (at_ms, match.id))

    async def run(self) -> None:
        while True:
            await asyncio.sleep(TICK_S)
            now_ms = self._clock()
            while self._heap and self._heap[0][0] <= now_ms:
                at_ms, match_id = heapq.heappop(self._heap)
                if self._set.get(match_id) == at_ms:
                    del self._set[match_id]
                    self._tasks.spawn(self._wake(match_id))

    async def _wake(self, match_id: str) -> None:
        with contextlib.suppress(NoReply, Refusal):
            await self._matches.find(match_id)
