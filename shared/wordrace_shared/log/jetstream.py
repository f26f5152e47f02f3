"""The streams that hold the log: one subject for each key, spread over them by the key's hash.

Aggregates reach them through `event_log.py`. Projections and backups read whole partitions here.
"""

import math
import zlib
from collections.abc import AsyncGenerator

from ..contracts import subjects
from ..contracts.errors import NoReply
from ..nats import streams
from ..nats.bus import Bus
from ..nats.follower import Follower
from ..nats.streams import Stored
from ..nats.unreadable import next_up_to
from ..runtime.settings import Settings, SettingsError

# Older clusters let two writers pass one guard.
OLDEST_CLUSTER_VERSION = (2, 10, 27)
OLDEST_VERSION = (2, 10, 0)
# Beyond this many entries, a consumer is quicker than a round trip for each.
MAX_SINGLE_READS = 8
READ_PATIENCE_S = 5.0
# After a crash, 2.15 deletes a whole stream if one of its compressed blocks is damaged, where 2.10
# drops that block. The versions between are untried. A cluster's node gets the stream back.
_FIRST_UNSAFE_TO_COMPRESS = (2, 11, 0)


def key_of(stored: Stored) -> str:
    """The id of the match, or of whatever else the entry belongs to."""
    return stored.subject.rpartition(".")[2]


class LogStreams:
    def __init__(self, bus: Bus, partitions: int) -> None:
        self.bus = bus
        self.partitions = partitions
        self._leases = [streams.LeaderLease(bus, subjects.log_stream(n)) for n in range(partitions)]

    def partition_of(self, key: str) -> int:
        return zlib.crc32(key.encode()) % self.partitions

    def _place(self, key: str) -> tuple[str, str]:
        partition = self.partition_of(key)
        return subjects.log_stream(partition), subjects.log(partition, key)

    async def append(self, key: str, data: bytes, after: int) -> int:
        """Store the entry if the key's last one has the sequence `after`, or raise `Conflict`."""
        subject = subjects.log(self.partition_of(key), key)
        return await streams.append(self.bus, subject, data, after)

    async def last(self, key: str) -> Stored | None:
        await self._leases[self.partition_of(key)].check()
        return await streams.last(self.bus, *self._place(key))

    async def at(self, partition: int, sequence: int) -> Stored | None:
        await self._leases[partition].check()
        return await streams.at(self.bus, subjects.log_stream(partition), sequence)

    async def read(
        self, key: str, after: int, until: int, expected: int
    ) -> AsyncGenerator[list[Stored], None]:
        """The key's entries above `after`, at least up to `until`. There are about `expected`."""
        stream, subject = self._place(key)
        while after < until:
            if expected > MAX_SINGLE_READS:
                async with Follower(self.bus, stream, after, subject) as follower:
                    while after < until and (batch := await follower.take(READ_PATIENCE_S)):
                        yield batch
                        after = batch[-1].sequence
                if after >= until:
                    return
                if await streams.next_after(self.bus, stream, subject, after):
                    raise NoReply(subject)
            stored = await next_up_to(self.bus, stream, subject, after, until)
            if stored is None:
                raise NoReply(subject)
            yield [stored]
            after = stored.sequence

    def follow(self, partition: int, after: int) -> Follower:
        return Follower(self.bus, subjects.log_stream(partition), after)

    async def info(self, partition: int) -> streams.StreamInfo:
        found = await streams.info(self.bus, subjects.log_stream(partition))
        if found is None:
            raise NoReply(subjects.log_stream(partition))
        return found

    async def set_compression(self, compression: str) -> None:
        """NATS acts on a change when it next starts, and only in the blocks that it then fills."""
        for partition in range(self.partitions):
            found = await self.info(partition)
            wanted = _algorithm(self.bus, compression, found.config["num_replicas"])
            if found.config.get("compression", "none") != wanted:
                await streams.update(self.bus, found, compression=wanted)


def _algorithm(bus: Bus, compression: str, replicas: int) -> str:
    safe = replicas > 1 or bus.server_version < _FIRST_UNSAFE_TO_COMPRESS
    return "s2" if compression == "on" or (compression == "auto" and safe) else "none"


async def open_log(bus: Bus) -> LogStreams:
    """Raises `NoReply` until the game service has made the log."""
    first = await streams.info(bus, subjects.log_stream(0))
    if first is None:
        raise NoReply("The log has not been made yet.")
    log = LogStreams(bus, int(first.config["metadata"]["partitions"]))
    await log.info(log.partitions - 1)
    return log


def log_shape(settings: Settings) -> tuple[int, int, str]:
    """What `make_log` takes after the number of partitions."""
    return settings.replicas, settings.log_max_bytes, settings.log_compression


async def make_log(
    bus: Bus, partitions: int, replicas: int = 1, max_bytes: int = 0, compression: str = "auto"
) -> LogStreams:
    """Make whichever streams are missing. The first one fixes the number of partitions for good.

    A limit is raised to `max_bytes` but never lowered, which would drop the oldest entries.
    """
    oldest = OLDEST_CLUSTER_VERSION if replicas > 1 else OLDEST_VERSION
    if bus.server_version < oldest:
        raise SettingsError(f"This needs nats-server {'.'.join(map(str, oldest))} or later.")
    await streams.create(bus, subjects.STATE_STREAM, subjects.ALL_STATE, replicas)
    await streams.create(bus, subjects.DUE_STREAM, subjects.ALL_DUE, replicas)
    partition = 0
    while partition < partitions:
        made = await streams.create(
            bus,
            subjects.log_stream(partition),
            subjects.log_partition(partition),
            replicas,
            math.ceil(max_bytes / partitions),
            {"partitions": str(partitions)},
            _algorithm(bus, compression, replicas),
        )
        partitions = int(made.config["metadata"]["partitions"])
        share = math.ceil(max_bytes / partitions) or math.inf
        if 0 < made.config["max_bytes"] < share:
            await streams.update(bus, made, max_bytes=-1 if share == math.inf else share)
        partition += 1
    return LogStreams(bus, partitions)
