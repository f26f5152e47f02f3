"""Lists of matches: a player's own, and the races to watch."""

from wordrace_shared.contracts.dates import to_datetime
from wordrace_shared.contracts.games import GAMES
from wordrace_shared.contracts.queries import CountOpenMatches, GetLiveMatches, GetMatches
from wordrace_shared.contracts.ratings import shown, shown_change
from wordrace_shared.wire.standings import MatchList, MatchSummary, SeatSummary

from ..database import Connection
from ..projections.match_state import Lobby, Match, Seat
from ..projections.rows import shown_score, skill_change
from ..projections.writer import decode_match
from .arguments import checked_limit, checked_player, read_time_cursor, unnamed, write_time_cursor

# A tidy list reads on past what it leaves out, but only so many pages' worth.
MAX_READS = 10
_STATES = {"open": "open", "over": "NOT open", "all": "true"}


async def matches(db: Connection, query: GetMatches) -> MatchList:
    limit, before = checked_limit(query.limit), read_time_cursor(query.cursor)
    page: list[Match] = []
    for _ in range(MAX_READS):
        found = await read_seats(db, query, before, limit + 1)
        for match in found:
            if not (query.tidy and _came_to_nothing(match, own=query.own)):
                if len(page) == limit:
                    return MatchList(list(map(summary, page)), write_time_cursor(*before))
                page.append(match)
            before = (match.created_ms, match.id)
        if len(found) <= limit:
            return MatchList(list(map(summary, page)), None)
    return MatchList(list(map(summary, page)), write_time_cursor(*before))


async def read_seats(
    db: Connection, query: GetMatches, before: tuple[int, str], count: int
) -> list[Match]:
    found = await db.fetch(
        f"""SELECT (SELECT state FROM matches WHERE id = match_id) FROM seats
            WHERE player_id = $1 AND {_STATES[query.state]} AND (public OR $2)
              AND (created_ms, match_id) < ($3, $4)
            ORDER BY created_ms DESC, match_id DESC LIMIT $5""",
        *(checked_player(query.player_id), query.own, *before, count),
    )
    return [decode_match(state) for (state,) in found]


def _came_to_nothing(match: Match, *, own: bool) -> bool:
    """Only a Daily with an Archive is scored as it goes, so any other may still be in play."""
    if match.round:
        return False
    if match.mode != "challenge":
        scored_by_now = match.status == "finished" or (
            match.status == "playing" and match.mode == "daily" and GAMES[match.game].archive
        )
        return scored_by_now and not any(seat.scored for seat in match.seats.values())
    if len(match.seats) > 1 or (match.lobby and match.lobby.declined):
        return False
    return match.status == "cancelled" or (match.rated and not own)


async def count_open(db: Connection, query: CountOpenMatches) -> int:
    count: int = await db.fetchval(
        """SELECT count(*) FROM (
               SELECT FROM seats WHERE player_id = $1 AND open AND limited LIMIT $2) AS made""",
        *(checked_player(query.player_id), max(query.most, 0)),
    )
    return count


async def live(db: Connection, query: GetLiveMatches) -> MatchList:
    found = await db.fetch(
        """SELECT state FROM matches WHERE billing IS NOT NULL
           ORDER BY billing DESC, created_ms DESC, id LIMIT $1""",
        checked_limit(query.limit),
    )
    return MatchList([summary(decode_match(state)) for (state,) in found], None)


def summary(match: Match) -> MatchSummary:
    lobby = match.lobby or Lobby("")
    return MatchSummary(
        id=match.id,
        game=match.game,
        mode=match.mode,
        level=match.level,
        pace=match.pace,
        status=match.status,
        rated=match.rated,
        capacity=match.capacity,
        date=match.date,
        created_at=to_datetime(match.created_ms),
        ended_at=None if match.ended_ms is None else to_datetime(match.ended_ms),
        seats=[_seat(match, number, match.seats[number]) for number in sorted(match.seats)],
        tournament_id=match.round.tournament_id if match.round else None,
        club_id=match.round.club_id if match.round else None,
        invited=list(map(unnamed, lobby.kept)),
        declined=list(map(unnamed, lobby.declined)),
        best_of=lobby.best_of,
    )


def _seat(match: Match, number: int, seat: Seat) -> SeatSummary:
    change = skill_change(match, seat)
    return SeatSummary(
        seat=number,
        player=unnamed(seat.player_id, seat.bot),
        score=shown_score(match, seat),
        place=seat.result.place if seat.result and not match.round else None,
        rating=shown(seat.skill) if seat.skill else None,
        rating_change=shown_change(seat.skill, change) if seat.skill and change else None,
    )
