"""Deadlines that outlive every process.

A reminder is stored before the entry that sets its deadline, so no deadline lacks one. Every
worker follows them all. One that falls due is deleted only once its aggregate has been brought up
to date, and has another reminder if it needs one. A spare reminder does no harm.
"""

import asyncio
import contextlib
import heapq
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import NamedTuple

import msgspec
import structlog
from msgspec import Struct

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.errors import NoReply, Refusal
from wordrace_shared.log.jetstream import key_of
from wordrace_shared.nats import streams
from wordrace_shared.nats.bus import Bus
from wordrace_shared.nats.follower import Follower
from wordrace_shared.nats.rpc import encode
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.runtime.tasks import Tasks

# A worker that holds the aggregate has a punctual timer, and normally gets there first.
GRACE_MS = 500
RETRY_MS = 3_000
# How long after its deadline the entry that a reminder announced may still turn up.
LATE_ENTRY_MS = 60_000
# Reading the stream afresh drops the reminders that other workers have deleted.
REREAD_S = 300
MAX_AT_ONCE = 32
TICK_S = 0.25

log = structlog.get_logger()


class Progress(NamedTuple):
    """Where an aggregate stands, once whatever had fallen due is done."""

    version: int
    deadline_ms: int | None


Wake = Callable[[str], Awaitable[Progress | None]]


class _Reminder(Struct, frozen=True, gc=False):
    due_ms: int
    version: int


_decode = msgspec.json.Decoder(_Reminder).decode


class Reminders:
    def __init__(self, bus: Bus, clock: Clock, tasks: Tasks) -> None:
        self._bus = bus
        self._clock = clock
        self._tasks = tasks
        self._known: dict[str, dict[int, _Reminder]] = {}
        self._heap: list[tuple[int, int, str]] = []

    async def add(self, key: str, due_ms: int, version: int) -> None:
        reminder = _Reminder(due_ms, version)
        sequence = await streams.append(self._bus, subjects.due(key), encode(reminder), None)
        self._note(key, sequence, reminder)

    async def exists(self, key: str) -> bool:
        return await streams.last(self._bus, subjects.DUE_STREAM, subjects.due(key)) is not None

    def clear(self, key: str) -> None:
        for sequence in self._known.pop(key, ()):
            self._tasks.spawn(self._delete(sequence))

    async def sweep(self, wake: Wake) -> None:
        """Run for ever. `wake` does whatever has fallen due under a key."""
        while True:
            self._known, self._heap = {}, []
            async with Follower(self._bus, subjects.DUE_STREAM) as follower:
                reread_at = monotonic() + REREAD_S
                while monotonic() < reread_at:
                    await self._read(follower)
                    while due := self._pop_due():
                        await asyncio.gather(*(self._act(wake, *each) for each in due))

    async def _read(self, follower: Follower) -> None:
        try:
            arrived = await follower.take(TICK_S)
        except NoReply:
            await asyncio.sleep(TICK_S)
            return
        for stored in arrived:
            try:
                self._note(key_of(stored), stored.sequence, _decode(stored.data))
            except (ValueError, msgspec.DecodeError):
                log.error("reminder_damaged", match_id=key_of(stored))

    def _note(self, key: str, sequence: int, reminder: _Reminder) -> None:
        known = self._known.setdefault(key, {})
        if sequence not in known:
            known[sequence] = reminder
            heapq.heappush(self._heap, (reminder.due_ms + GRACE_MS, sequence, key))

    def _pop_due(self) -> list[tuple[str, int, _Reminder]]:
        due: list[tuple[str, int, _Reminder]] = []
        now_ms = self._clock()
        while self._heap and self._heap[0][0] <= now_ms and len(due) < MAX_AT_ONCE:
            _, sequence, key = heapq.heappop(self._heap)
            if reminder := self._known.get(key, {}).get(sequence):
                due.append((key, sequence, reminder))
        return due

    async def _act(
        self,
        wake: Wake,
        key: str,
        sequence: int,
        reminder: _Reminder,
    ) -> None:
        try:
            standing = await streams.at(self._bus, subjects.DUE_STREAM, sequence)
            done = not standing or await self._settle(key, await wake(key), reminder)
        except (NoReply, Refusal) as error:
            done = False
            if isinstance(error, Refusal) and error.code == "match_damaged":
                return  # It has been logged, and will be again when the stream is next read.
        if not done:
            heapq.heappush(self._heap, (self._clock() + RETRY_MS, sequence, key))
            return
        known = self._known.get(key, {})
        known.pop(sequence, None)
        if not known:
            self._known.pop(key, None)
        if standing:
            await self._delete(sequence)

    async def _settle(self, key: str, progress: Progress | None, reminder: _Reminder) -> bool:
        """Say whether the reminder has done its job."""
        now_ms = self._clock()
        announced = progress is not None and progress.version >= reminder.version
        if not announced and now_ms < reminder.due_ms + LATE_ENTRY_MS:
            return False
        if progress is None or progress.deadline_ms is None:
            return True
        if progress.deadline_ms <= now_ms:
            return False
        # Always a new one: another that looks as if it would serve may have been deleted.
        await self.add(key, progress.deadline_ms, progress.version)
        return True

    async def _delete(self, sequence: int) -> None:
        with contextlib.suppress(NoReply):
            await streams.delete(self._bus, subjects.DUE_STREAM, sequence)
