"""Lists of tournaments: a club's past ones, and the public ones that are on or coming."""

import msgspec

from wordrace_shared.contracts.queries import GetPastTournaments, GetPublicTournaments
from wordrace_shared.wire.tournaments import TournamentList, TournamentSummary

from ..database import Connection
from .arguments import checked_club, checked_limit, read_time_cursor, write_time_cursor

MAX_LISTED_PER_CLUB = 2
# A club has at most 11 open tournaments, so this many rows hold one that is listed.
ROWS_READ_PER_LISTED = 11

_decode_summary = msgspec.json.Decoder(TournamentSummary).decode


async def past(db: Connection, query: GetPastTournaments) -> TournamentList:
    limit = checked_limit(query.limit)
    found = await db.fetch(
        """SELECT summary, finished_ms, id FROM tournaments
           WHERE club_id = $1 AND finished_ms IS NOT NULL AND (finished_ms, id) < ($2, $3)
           ORDER BY finished_ms DESC, id DESC LIMIT $4""",
        *(checked_club(query.club_id), *read_time_cursor(query.cursor), limit + 1),
    )
    cursor = write_time_cursor(*found[limit - 1][1:]) if len(found) > limit else None
    return TournamentList([_decode_summary(row["summary"]) for row in found[:limit]], cursor)


async def public(db: Connection, query: GetPublicTournaments) -> TournamentList:
    limit = checked_limit(query.limit)
    found = await db.fetch(
        """SELECT summary FROM (
               SELECT *, row_number() OVER (PARTITION BY club_id ORDER BY tier, position, id) AS nth
               FROM (SELECT id, club_id, summary, tier, position FROM tournaments
                     WHERE tier IS NOT NULL ORDER BY tier, position, id LIMIT $1) AS top
           ) AS numbered WHERE nth <= $2 ORDER BY tier, position, id LIMIT $3""",
        *(limit * ROWS_READ_PER_LISTED, MAX_LISTED_PER_CLUB, limit),
    )
    return TournamentList([_decode_summary(summary) for (summary,) in found], None)
