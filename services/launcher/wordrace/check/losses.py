"""The losses that show without reading the log, and so on every `wordrace status`."""

from collections.abc import Mapping

import asyncpg

from wordrace.backup import messages
from wordrace.check import players, state
from wordrace_leaderboard.database import SCHEMA
from wordrace_leaderboard.ingest import accepted, losses
from wordrace_leaderboard.ingest.accepted import Accepted
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.condition import Trouble
from wordrace_shared.contracts.losses import (
    DATA_DAMAGED,
    DATA_LOST,
    MAX_NAMED,
    PROJECTION_HALTED,
    RESTORE,
    counted,
    some_of,
)
from wordrace_shared.log.jetstream import LogStreams
from wordrace_shared.nats.bus import Bus


async def find_losses(bus: Bus, database: asyncpg.Connection) -> list[Trouble]:
    """What the host has accepted is left out."""
    found = await find_causes(bus, database)
    return [
        each if each.code == PROJECTION_HALTED else Trouble(each.code, f"{each.detail} {RESTORE}")
        for each in found
    ]


async def find_causes(
    bus: Bus, database: asyncpg.Connection, unread: Mapping[int, int] | None = None
) -> list[Trouble]:
    """The same with no advice. `unread` is what a read of each whole partition went without."""
    lost, partitions = await losses.find(bus, database, unread), await messages.partitions(bus)
    found = [
        Trouble(DATA_LOST, losses.describe(lost)) if lost else None,
        await _halted(database, lost, partitions),
        *await state.find_losses(bus, database),
        await players.find_lost(database),
        await _unprojected(database, LogStreams(bus, partitions)) if partitions else None,
    ]
    return [trouble for trouble in found if trouble]


async def _halted(
    database: asyncpg.Connection, lost: list[losses.Loss], partitions: int
) -> Trouble | None:
    if any(loss.rewound for loss in lost):
        detail = "The leaderboards take in no new results, so as to keep those that the log lost."
        return Trouble(PROJECTION_HALTED, detail)
    if 0 < partitions < len(await losses.stored_cursors(database)):
        detail = "The leaderboards were made for a log of more partitions. Run `wordrace rebuild`."
        return Trouble(PROJECTION_HALTED, detail)
    return None


async def _unprojected(database: asyncpg.Connection, log: LogStreams) -> Trouble | None:
    if not await accepted.has_table(database, f"{SCHEMA}.damaged"):
        return None
    known, count, first = await accepted.read(database), 0, list[str]()
    async with database.transaction(readonly=True):
        rows = database.cursor(f"SELECT key, sequence FROM {SCHEMA}.damaged ORDER BY key")
        async for key, sequence in rows:
            if sequence > known.get(subjects.log_stream(log.partition_of(key)), Accepted()).through:
                count, first = count + 1, [*first, key][:MAX_NAMED]
    if not count:
        return None
    what = counted(count, "match or tournament", "matches or tournaments")
    return Trouble(DATA_DAMAGED, f"The leaderboards can't read {what}: {some_of(first, count)}.")
