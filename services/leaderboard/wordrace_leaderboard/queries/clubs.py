"""A club's tables. Only the gateway knows its members, so a query brings them along."""

from collections.abc import Collection

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.games import HOUSE_BOTS, check_game
from wordrace_shared.contracts.queries import GetClubDay, GetSeason
from wordrace_shared.tournaments.points import shared_ranks
from wordrace_shared.wire.clubs import MAX_MEMBERS, SeasonEntry
from wordrace_shared.wire.standings import LeaderboardEntry

from ..database import Connection
from ..projections import boards
from ..projections.limits import MAX_TIME_MS
from .arguments import checked_club, checked_player, unnamed
from .entries import complete

# A past season also has those who have left, so it can be longer than a club.
MAX_SEASON_ROWS = 4 * MAX_MEMBERS


async def day(db: Connection, query: GetClubDay, now_ms: int) -> list[LeaderboardEntry]:
    check_game(query.game, "daily", query.level, status=404)
    series = boards.series(query.game, "daily", query.level)
    # OFFSET keeps the planner to one probe for each member, however long the board is.
    found = await db.fetch(
        """SELECT member, score, match_id FROM unnest($1::text[]) AS member, LATERAL (
               SELECT key, score, match_id FROM places
               WHERE player_id = member AND board = $2 OFFSET 0) AS place
           ORDER BY key""",
        _members(query.player_ids),
        boards.board(series, "day", query.date),
    )
    entries = [
        LeaderboardEntry(rank, unnamed(player_id), score, match_id)
        for rank, (player_id, score, match_id) in enumerate(found, 1)
    ]
    await complete(db, entries, now_ms)
    return entries


async def season(db: Connection, query: GetSeason) -> list[SeasonEntry]:
    until_ms = MAX_TIME_MS if query.until_ms is None else query.until_ms
    found = await db.fetch(
        """SELECT * FROM (
               SELECT player_id, sum(points) AS points, count(*) FILTER (WHERE won) AS wins,
                      count(*) FILTER (WHERE played)
               FROM results WHERE club_id = $1 AND finished_ms >= $2 AND finished_ms < $3
               GROUP BY player_id OFFSET 0) AS sums
           WHERE ($4::text[] IS NULL OR player_id = ANY($4))
             AND NOT EXISTS (SELECT FROM hidden WHERE player_id = sums.player_id)
           ORDER BY points DESC, wins DESC, player_id LIMIT $5""",
        checked_club(query.club_id),
        *(min(max(at_ms, 0), MAX_TIME_MS) for at_ms in (query.from_ms, until_ms)),
        None if query.player_ids is None else _members(query.player_ids),
        MAX_SEASON_ROWS,
    )
    ranks = shared_ranks([(row["points"], row["wins"]) for row in found])
    return [
        SeasonEntry(rank, unnamed(player_id, player_id in HOUSE_BOTS), *sums)
        for rank, (player_id, *sums) in zip(ranks, found, strict=True)
    ]


def _members(player_ids: Collection[str]) -> list[str]:
    if len(player_ids) > MAX_MEMBERS:
        raise Refusal(400, "bad_request", f"A club has at most {MAX_MEMBERS} members.")
    return list(set(map(checked_player, player_ids)))
