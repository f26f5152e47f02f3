"""Reads every partition on from its cursor, and holds what matters until it is committed."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NoReturn

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.errors import NoReply
from wordrace_shared.contracts.events import Entry
from wordrace_shared.log.jetstream import LogStreams, key_of
from wordrace_shared.nats import streams
from wordrace_shared.nats.streams import Stored

from ..projections.writer import Item, decode, matters
from .cursors import Cursor, Span, cursor_at

# Reading waits once this many are held. Each partition may add one more of its own batches.
MAX_BATCH_ITEMS = 2000
# Moves are left to gather in the log for this long, to spare the loop a turn for each.
GATHER_S = 0.1
MAX_STALL_S = 30


class LogChanged(Exception):
    """What has been projected is no longer what the log holds."""


async def log_ends(log: LogStreams) -> dict[int, int]:
    """The sequence of each partition's last entry that can be read."""
    return dict(enumerate(await asyncio.gather(*(_end(log, p) for p in range(log.partitions)))))


async def _end(log: LogStreams, partition: int) -> int:
    state = (await log.info(partition)).state
    if not state.messages:
        return 0
    if await log.at(partition, state.last_seq):
        return state.last_seq
    # Its last entries are lost. `low` is 0 or can be read, and nothing above `high` can.
    low, high = 0, state.last_seq
    stream, subject = subjects.log_stream(partition), subjects.log_partition(partition)
    while low < high:
        middle = (low + high) // 2
        if found := await streams.next_after(log.bus, stream, subject, middle):
            low = found.sequence
        else:
            high = middle
    return low


async def check_cursor(log: LogStreams, partition: int, cursor: Cursor) -> None:
    if cursor.sequence:
        stored = await log.at(partition, cursor.sequence)
        if stored is None or cursor_at(stored) != cursor:
            raise LogChanged(f"Partition {partition} of the log has lost entries, or was replaced")


@dataclass
class _Partition:
    taken: int
    read: Cursor
    items: list[Item] = field(default_factory=list)
    count: int = 0


class Feed:
    """Waiting on it raises `NoReply` or `LogChanged` once a partition can't be read on."""

    def __init__(self, log: LogStreams, cursors: Mapping[int, Cursor]) -> None:
        self.events_read = 0
        self._partitions = {p: _Partition(cursor.sequence, cursor) for p, cursor in cursors.items()}
        self._filling = False
        self._news, self._room = asyncio.Event(), asyncio.Event()
        self._room.set()
        self._readers = [asyncio.create_task(self._read(log, p)) for p in self._partitions]
        for reader in self._readers:
            reader.add_done_callback(lambda _: self._news.set())

    async def _read(self, log: LogStreams, partition: int) -> NoReturn:
        part, checked = self._partitions[partition], 0
        async with log.follow(partition, part.read.sequence) as source:
            while True:
                batch = await source.take(wait_s=1)
                if source.restarts != checked:
                    checked = source.restarts
                    await check_cursor(log, partition, part.read)
                await self._room.wait()
                if batch:
                    self._add(part, batch)
                if batch and not source.pending:
                    await asyncio.sleep(GATHER_S)

    def _add(self, part: _Partition, batch: list[Stored]) -> None:
        for stored in batch:
            entry = decode(stored.data)
            if isinstance(entry, Entry):
                self.events_read += len(entry.events)
            if matters(entry):
                part.items.append(Item(stored.sequence, key_of(stored), entry))
        part.read = cursor_at(batch[-1])
        part.count += len(batch)
        if part.items or self._filling:
            self._news.set()
        if sum(len(each.items) for each in self._partitions.values()) >= MAX_BATCH_ITEMS:
            self._room.clear()

    @property
    def full(self) -> bool:
        return not self._room.is_set()

    def short_of(self, ends: Mapping[int, int]) -> int:
        """How many entries up to these sequences have yet to be read."""
        return sum(max(0, end - self._partitions[p].read.sequence) for p, end in ends.items())

    def reach(self, partition: int) -> tuple[int, int]:
        """The sequence that it has been read to, and how many entries that gave."""
        part = self._partitions[partition]
        return part.read.sequence, part.count

    async def wait(self, timeout_s: float) -> None:
        """Returns early for an entry that bears on the tables, and not for a move."""
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout_s):
                await self._news.wait()
        self._news.clear()
        for reader in self._readers:
            if reader.done():
                reader.result()

    async def fill(self, ends: Mapping[int, int]) -> None:
        """Waits until a batch is full or these sequences are reached."""
        self._filling = True
        give_up_at = time.monotonic() + MAX_STALL_S
        while not self.full and (missing := self.short_of(ends)):
            await self.wait(1)
            if self.short_of(ends) < missing:
                give_up_at = time.monotonic() + MAX_STALL_S
            elif time.monotonic() > give_up_at:
                raise NoReply(f"its last {missing} entries never came")

    def take(self) -> dict[int, Span]:
        spans = {}
        for partition, part in self._partitions.items():
            if part.read.sequence > part.taken:
                spans[partition] = Span(part.taken, part.items, part.read)
                part.taken, part.items = part.read.sequence, []
        self._room.set()
        return spans

    async def aclose(self) -> None:
        for reader in self._readers:
            reader.cancel()
        await asyncio.gather(*self._readers, return_exceptions=True)
