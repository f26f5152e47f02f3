"""Reads some partitions on from their cursors, and holds what matters until it is committed."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.errors import NoReply
from wordrace_shared.log.digests import decode_digest, decode_part
from wordrace_shared.log.jetstream import LogStreams
from wordrace_shared.nats import streams

from .cursors import Cursor, Span
from .partition import Partition

# Reading waits once this many are held. Each partition may add one more of its own batches.
MAX_BATCH_ITEMS = 2000
MAX_STALL_S = 30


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


class Feed:
    """Waiting on it raises `NoReply` or `LogChanged` once a partition can't be read on.

    One that is never given a digest reads every entry of the log, as a rebuild does.
    """

    def __init__(self, log: LogStreams, cursors: Mapping[int, Cursor]) -> None:
        self._filling = False
        self._news, self._room = asyncio.Event(), asyncio.Event()
        self._room.set()
        self._partitions = {
            p: Partition(log, p, cursor, self._room, self._note) for p, cursor in cursors.items()
        }
        self._readers = [asyncio.create_task(part.run()) for part in self._partitions.values()]
        for reader in self._readers:
            reader.add_done_callback(lambda _: self._news.set())

    def hear(self, digest: bytes) -> None:
        for number, part in decode_digest(digest).items():
            if partition := self._partitions.get(number):
                partition.hear(decode_part(part))

    def look(self, ends: Mapping[int, int]) -> None:
        """Has any partition that digests have left behind read from the log."""
        for number, partition in self._partitions.items():
            partition.look(ends.get(number, 0))

    def _note(self, part: Partition) -> None:
        if part.items or self._filling:
            self._news.set()
            if sum(len(each.items) for each in self._partitions.values()) >= MAX_BATCH_ITEMS:
                self._room.clear()

    @property
    def events_read(self) -> int:
        return sum(part.events for part in self._partitions.values())

    def unreadable(self) -> dict[int, int]:
        """How many entries it has had to pass over in each partition."""
        return {p: sum(part.unreadable.values()) for p, part in self._partitions.items()}

    @property
    def has_items(self) -> bool:
        return any(part.items for part in self._partitions.values())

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
        spans = {p: span for p, part in self._partitions.items() if (span := part.take())}
        self._room.set()
        return spans

    async def aclose(self) -> None:
        for reader in self._readers:
            reader.cancel()
        await asyncio.gather(*self._readers, return_exceptions=True)
