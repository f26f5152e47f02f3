"""Adds to a board's rows what their matches know: the time taken, and when a replay comes out."""

from collections.abc import Sequence

from wordrace_shared.contracts.dates import day_closes_ms, to_datetime
from wordrace_shared.wire.standings import LeaderboardEntry

from ..database import Connection
from ..projections import rows
from ..projections.match_state import Match
from ..projections.writer import decode_match


async def matches_of(db: Connection, match_ids: list[str]) -> dict[str, Match]:
    found = await db.fetch("SELECT id, state FROM matches WHERE id = ANY($1)", match_ids)
    return {match_id: decode_match(state) for match_id, state in found}


async def complete(db: Connection, entries: Sequence[LeaderboardEntry], now_ms: int) -> None:
    matches = await matches_of(db, [entry.match_id for entry in entries])
    for entry in entries:
        if match := matches.get(entry.match_id):
            entry.taken_ms = rows.taken_ms(match, entry.player.id)
            if match.mode == "daily" and match.date and now_ms < day_closes_ms(match.date):
                entry.replay_at = to_datetime(day_closes_ms(match.date))
