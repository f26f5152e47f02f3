"""Takes note of the leaderboards' tables as they stand, and checks them against each other.

`matches` and `tournaments` hold states, which are later compared with the log. The other tables
follow from those states. Each is compared with them by a sum of hashes, which takes no memory.
"""

import hashlib
from collections import Counter
from collections.abc import AsyncIterator, Iterable
from typing import Any

import asyncpg
import msgspec

from wordrace.check.findings import Findings, Verdict
from wordrace.check.spool import Projected, Spool
from wordrace_leaderboard.database import SCHEMA
from wordrace_leaderboard.ingest import accepted, losses
from wordrace_leaderboard.projections.match_state import Match
from wordrace_leaderboard.projections.notices import NoticeRow
from wordrace_leaderboard.projections.progress import STATE_TABLES
from wordrace_leaderboard.projections.rows import (
    SHARED_WINS,
    DailyRow,
    HeldRow,
    ResultRow,
    ScoreRow,
    SeatRow,
    UnrankedRow,
)
from wordrace_leaderboard.projections.writer import States, decode_match, decode_tournament
from wordrace_shared.tournaments.state import Tournament

PREFETCH_ROWS = 500
COLUMNS = {
    "seats": SeatRow._fields,
    "dailies": DailyRow._fields,
    "scores": ScoreRow._fields,
    "unranked": UnrankedRow._fields,
    "held": HeldRow._fields,
    "results": ResultRow._fields,
    "notices": NoticeRow._fields,
}


def projected(key: str, state: Match | Tournament) -> Projected:
    if isinstance(state, Match):
        number, state = state.number, msgspec.structs.replace(state, stopped=False)
    else:
        number = state.version
    digest = hashlib.blake2b(msgspec.json.encode(state), digest_size=16).digest()
    return Projected(key, number, state.status, digest)


async def note_tables(
    database: asyncpg.Connection, spool: Spool, findings: Findings
) -> dict[int, int]:
    """Returns the sequence up to which each partition had then been projected."""
    if not await accepted.has_table(database, f"{SCHEMA}.cursors"):
        return {}
    async with database.transaction(isolation="repeatable_read", readonly=True):
        # As for any reader, this keeps a rebuild from swapping the tables halfway.
        await database.execute(f"LOCK {SCHEMA}.cursors IN ACCESS SHARE MODE")
        cursors = await losses.stored_cursors(database)
        sums = await _note_states(database, spool, findings)
        for table, columns in COLUMNS.items():
            async for row in _rows(database, table, columns):
                sums[table] -= hash(row)
        async for row in _rows(database, "tallies", ("player_id", "topic", "name", "amount")):
            sums["tallies"] -= hash(row[:3]) * row[3]
        if not await accepted.has_table(database, f"{SCHEMA}.unranked"):
            # An earlier release's tables get both of these from one migration.
            sums["tallies"] -= sums[SHARED_WINS]
            del sums["unranked"]
        del sums[SHARED_WINS]
    for table in sorted(name for name, difference in sums.items() if difference):
        findings.add(Verdict.TABLES, f"table {table}", "its rows aren't those of the matches")
    return {partition: cursor.sequence for partition, cursor in cursors.items()}


async def _note_states(
    database: asyncpg.Connection, spool: Spool, findings: Findings
) -> Counter[str]:
    sums: Counter[str] = Counter()
    for table, prefix in STATE_TABLES.items():
        async for row_id, stored in _rows(database, table, ("id", "state")):
            key, states = prefix + row_id, States({}, {})
            try:
                if prefix:
                    states.tournaments[key] = decode_tournament(stored)
                else:
                    states.matches[key] = decode_match(stored)
                made = states.as_rows()
            except (msgspec.DecodeError, LookupError, ValueError, RecursionError):
                findings.add(Verdict.TABLES, f"table {table}", f"the row {row_id!a} is broken")
                continue
            spool.add_projected(projected(key, states.matches.get(key) or states.tournaments[key]))
            for name in COLUMNS:
                sums[name] += sum(map(hash, getattr(made, name)))
            for tally, amount in made.tallies.items():
                sums["tallies"] += hash(tally) * amount
                sums[SHARED_WINS] += hash(tally) * amount * (tally[2] == SHARED_WINS)
    return sums


async def _rows(
    database: asyncpg.Connection, table: str, columns: Iterable[str]
) -> AsyncIterator[tuple[Any, ...]]:
    """A stopped folder may have the tables of an earlier release, which are fewer."""
    if await accepted.has_table(database, f"{SCHEMA}.{table}"):
        query = f"SELECT {', '.join(columns)} FROM {SCHEMA}.{table}"
        async for row in database.cursor(query, prefetch=PREFETCH_ROWS):
            yield tuple(row)
