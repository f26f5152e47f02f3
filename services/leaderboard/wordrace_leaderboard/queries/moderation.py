"""What only moderators ask: the held scores, any match by its id, and how busy the site is."""

import datetime as dt

from wordrace_shared.contracts.dates import day_end_ms, to_datetime
from wordrace_shared.contracts.games import HOUSE_BOTS
from wordrace_shared.contracts.ids import is_id
from wordrace_shared.contracts.queries import FindMatches, GetActivity, GetHeld
from wordrace_shared.wire.moderation import DayActivity, HeldList, HeldScore
from wordrace_shared.wire.standings import MatchList
from wordrace_shared.wire.status import Status

from ..database import Connection
from ..projections import rows
from .arguments import bad_cursor, checked_limit, read_cursor, unnamed, write_cursor
from .entries import matches_of
from .lists import summary

_WAITING = """FROM held h WHERE NOT EXISTS (SELECT FROM hidden WHERE player_id = h.player_id)
                  AND NOT EXISTS (SELECT FROM marks WHERE player_id = h.player_id AND bot)"""


async def held(db: Connection, query: GetHeld) -> HeldList:
    limit = checked_limit(query.limit)
    found = await db.fetch(
        f"SELECT * {_WAITING} AND (at_ms, match_id, player_id) > ($1, $2, $3) ORDER BY 1, 2, 3 "
        "LIMIT $4",
        *_after(query.cursor),
        limit + 1,
    )
    page = [rows.HeldRow(*row) for row in found[:limit]]
    matches, scores = await matches_of(db, [row.match_id for row in page]), []
    for at_ms, match_id, player_id in page:
        match = matches[match_id]
        (score,) = (
            s.ranked.score for s in match.seats.values() if s.ranked and s.player_id == player_id
        )
        where = (match_id, unnamed(player_id), match.game, match.mode, match.level)
        scores.append(HeldScore(*where, score, rows.taken_ms(match, player_id), to_datetime(at_ms)))
    cursor = None
    if len(found) > limit:
        cursor = write_cursor(
            f"{page[-1].match_id}.{page[-1].player_id}", page[-1].at_ms.to_bytes(6)
        )
    return HeldList(scores, await db.fetchval(f"SELECT count(*) {_WAITING}"), cursor)


def _after(cursor: str | None) -> rows.HeldRow:
    if not cursor:
        return rows.HeldRow(-1, "", "")
    ids, time = read_cursor(cursor)
    if len(time) != 6 or ids.count(".") != 1:
        raise bad_cursor()
    return rows.HeldRow(int.from_bytes(time), *ids.split("."))


async def find_matches(db: Connection, query: FindMatches) -> MatchList:
    found = await matches_of(db, list(filter(is_id, query.match_ids)))
    return MatchList(list(map(summary, found.values())), None)


async def activity(db: Connection, query: GetActivity) -> DayActivity:
    ((players, matches),) = await db.fetch(
        """SELECT count(DISTINCT player_id), count(DISTINCT match_id) FROM seats
           WHERE created_ms >= $1 AND created_ms < $2 AND player_id <> ALL($3::text[])""",
        *(day_end_ms(query.date - dt.timedelta(1)), day_end_ms(query.date), list(HOUSE_BOTS)),
    )
    return DayActivity(query.date, 0, players, matches)


async def counts(db: Connection) -> Status:
    return Status(
        matches=await db.fetchval("SELECT count(*) FROM matches"),
        open_matches=await db.fetchval("SELECT count(DISTINCT match_id) FROM seats WHERE open"),
    )
