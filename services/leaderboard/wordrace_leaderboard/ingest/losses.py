"""Finds what the log has lost, with two requests for each partition.

Nothing is ever deleted from the log, and NATS doesn't say when it drops part of a damaged file. It
leaves one of three traces:

- A hole: the stream holds fewer messages than it has numbered.
- A rewind: it lost its last messages, and numbers new ones as if those had never been. Only the
  cursors in PostgreSQL show that.
- A message whose checksum is wrong is still counted, but never delivered. Only someone who reads
  the whole stream can tell, and passes in what they counted.
"""

import asyncio
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import asyncpg
from msgspec import Struct

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.errors import NoReply
from wordrace_shared.contracts.losses import RESTORE, counted, some_of
from wordrace_shared.nats import streams
from wordrace_shared.nats.bus import Bus

from ..database import SCHEMA
from . import accepted
from .accepted import Accepted, Database
from .cursors import Cursor, cursor_at

# A node that has just been elected can be behind for a moment.
SECOND_LOOK_S = 1


class Loss(NamedTuple):
    """The partition has lost at least so many `entries`. If `rewound`, its cursor is among them."""

    partition: int
    entries: int
    rewound: bool


class _Names(Struct):
    streams: list[str] | None = None


def describe(losses: Sequence[Loss]) -> str:
    entries = counted(sum(loss.entries for loss in losses), "entry", "entries")
    where = some_of([subjects.log_stream(loss.partition) for loss in losses])
    return f"Data is lost: at least {entries} of the log, from {where}."


def advice(losses: Sequence[Loss]) -> str:
    return f"{describe(losses)} {RESTORE}"


async def stored_cursors(db: Database) -> dict[int, Cursor]:
    """Tables that are missing or broken have none."""
    try:
        found = await db.fetch(f"SELECT partition, sequence, fingerprint FROM {SCHEMA}.cursors")
    except (asyncpg.UndefinedTableError, asyncpg.UndefinedColumnError):
        return {}
    return {partition: Cursor(sequence, mark) for partition, sequence, mark in found}


async def find(bus: Bus, db: Database, unread: Mapping[int, int] | None = None) -> list[Loss]:
    """Less what the host has accepted. `unread` is how many entries a whole read went without."""
    losses = await _look(bus, db, unread or {})
    if not losses:
        return []
    # nats-server 2.10 finds a damaged block on the first read, and fails that read whatever it is.
    await asyncio.sleep(SECOND_LOOK_S if bus.has_other_nodes else 0)
    return await _look(bus, db, unread or {})


async def _look(bus: Bus, db: Database, unread: Mapping[int, int]) -> list[Loss]:
    # The cursors are read first, so the log can't rightly be short of them.
    cursors, known = await stored_cursors(db), await accepted.read(db)
    names = await streams.api(bus, "STREAM.NAMES", {"subject": "wr.log.>"}, _Names)
    partitions = cursors.keys() | {int(name.rpartition("_")[2]) for name in names.streams or ()}
    looks = (
        _look_at(bus, p, cursors.get(p, Cursor()), unread.get(p, 0), known)
        for p in sorted(partitions)
    )
    return [loss for loss in await asyncio.gather(*looks) if loss.entries]


async def _look_at(
    bus: Bus, partition: int, cursor: Cursor, unread: int, known: Mapping[str, Accepted]
) -> Loss:
    stream = subjects.log_stream(partition)
    found = await streams.info(bus, stream)
    if found is None:
        return Loss(partition, cursor.sequence, rewound=True)
    if not found.has_quorum:
        raise NoReply(f"{stream} has no leader that is in touch with its peers")
    rewound = False
    if cursor.sequence:
        stored = await streams.at(bus, stream, cursor.sequence)
        rewound = stored is None or cursor_at(stored) != cursor
    holes = max(unread, found.state.last_seq - found.state.messages)
    new_holes = max(0, holes - known.get(stream, Accepted()).gone)
    tail = max(0, cursor.sequence - found.state.last_seq)
    return Loss(partition, max(new_holes + tail, int(rewound)), rewound)
