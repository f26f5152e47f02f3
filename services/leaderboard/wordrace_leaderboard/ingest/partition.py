"""Reads one partition in order: from workers' digests while they leave no gap, else from the log.

So the log is read at the start, after an outage, when a worker dies with a digest unsent, and for
as long as anything is stored that no digest tells of, as it is by a worker of an earlier release.
"""

import asyncio
from collections.abc import Callable
from time import monotonic
from typing import NoReturn

from wordrace_shared.contracts.events import Entry
from wordrace_shared.log.digests import Part
from wordrace_shared.log.jetstream import LogStreams, key_of
from wordrace_shared.nats.streams import Stored

from ..projections.writer import Item, decode, matters
from .cursors import Cursor, Span, cursor_at
from .told import Told

# Moves are left to gather in the log for this long, to spare the loop a turn for each.
GATHER_S = 0.1
# Going back to the log takes a new consumer, so once there it stays a while.
MIN_READING_S = 2


class LogChanged(Exception):
    """What has been projected is no longer what the log holds."""


async def check_cursor(log: LogStreams, partition: int, cursor: Cursor) -> None:
    if cursor.sequence:
        stored = await log.at(partition, cursor.sequence)
        if stored is None or cursor_at(stored) != cursor:
            raise LogChanged(f"Partition {partition} of the log has lost entries, or was replaced")


class Partition:
    """It waits while `room` is clear, and calls `on_read` each time that it has got further.

    `count` and `events` are of the entries that it has been given whole.
    """

    def __init__(
        self,
        log: LogStreams,
        number: int,
        cursor: Cursor,
        room: asyncio.Event,
        on_read: Callable[["Partition"], None],
    ) -> None:
        self._log, self._number, self._room, self._on_read = log, number, room, on_read
        self.read, self._taken = cursor, cursor.sequence
        self.items: list[Item] = []
        self.count = self.events = 0
        self.unreadable: dict[int, int] = {}
        self._told = Told(cursor.sequence)
        self._epoch = log.bus.epoch
        self._on_digests = self._heard = self._must_read = False
        self._doubt = asyncio.Event()

    async def run(self) -> NoReturn:
        while True:
            await self._read_log()
            await self._trust_digests()

    def hear(self, part: Part) -> None:
        self._check_epoch()
        self._heard = True
        # A log that has lost its end numbers new entries as it did the lost ones.
        if repeated := self._told.add(part):
            # The cursor's fingerprint can't vouch for moves that were passed beyond it.
            self._must_read |= repeated > self.read.sequence
            self._stop_trusting()
        self._go_on()

    def look(self, end: int) -> None:
        """Call it often, with a sequence that the log is known to have reached."""
        self._check_epoch()
        self._told.expect(end)
        self._go_on()
        if self._on_digests and self._room.is_set() and self._told.is_stuck():
            self._must_read = True
            self._stop_trusting()

    def take(self) -> Span | None:
        if self.read.sequence == self._taken:
            return None
        span = Span(self._taken, self.items, self.read)
        self._taken, self.items = self.read.sequence, []
        return span

    def _check_epoch(self) -> None:
        """NATS may have been restarted, and have lost entries that digests told of."""
        if self._epoch != self._log.bus.epoch:
            self._epoch, self._told = self._log.bus.epoch, Told(self.read.sequence)
            self._must_read = True
            self._stop_trusting()

    def _stop_trusting(self) -> None:
        self._on_digests = False
        self._doubt.set()

    def _go_on(self) -> None:
        if self._on_digests and self._room.is_set() and (whole := self._told.take()):
            self._add(whole)

    async def _trust_digests(self) -> None:
        self._must_read = False
        while not self._must_read:
            self._on_digests = True
            self._doubt.clear()
            self._go_on()
            await self._doubt.wait()
            await check_cursor(self._log, self._number, self.read)

    async def _read_log(self) -> None:
        """Returns once it has caught up, if digests are coming."""
        leave_at_s, checked, self._heard = monotonic() + MIN_READING_S, 0, False
        self._told.move_to(self.read.sequence)
        async with self._log.follow(self._number, self.read.sequence) as source:
            while True:
                epoch = self._log.bus.epoch
                batch = await source.take(wait_s=1)
                if source.restarts != checked:
                    checked = source.restarts
                    await check_cursor(self._log, self._number, self.read)
                self.unreadable |= source.unreadable
                await self._room.wait()
                if batch:
                    self._add(batch)
                    self._told.move_to(self.read.sequence)
                if source.pending:
                    continue
                if self._heard and monotonic() > leave_at_s and epoch == self._log.bus.epoch:
                    return
                if batch:
                    await asyncio.sleep(GATHER_S)

    def _add(self, batch: list[Stored]) -> None:
        for stored in batch:
            entry = decode(stored.data)
            if isinstance(entry, Entry):
                self.events += len(entry.events)
            if matters(entry):
                self.items.append(Item(stored.sequence, key_of(stored), entry))
        self.read = cursor_at(batch[-1])
        self.count += len(batch)
        self._on_read(self)
