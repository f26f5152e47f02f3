"""Pages of the boards of scores and of ratings."""

from wordrace_shared.contracts.dates import day_of
from wordrace_shared.contracts.events import Skill
from wordrace_shared.contracts.games import check_game
from wordrace_shared.contracts.ids import is_id
from wordrace_shared.contracts.queries import GetBotRatingBoard, GetLeaderboard, GetRatingBoard
from wordrace_shared.contracts.ratings import shown
from wordrace_shared.wire.standings import Leaderboard, LeaderboardEntry, RatingBoard, RatingEntry

from ..database import Connection
from ..projections import boards, ranking
from .arguments import bad_cursor, check_level, checked_limit, read_cursor, unnamed, write_cursor
from .replays import note_replay_times

RatingQuery = GetRatingBoard | GetBotRatingBoard


async def scores(db: Connection, query: GetLeaderboard, now_ms: int) -> Leaderboard:
    check_game(query.game, query.mode, query.level, status=404)
    series = boards.series(query.game, query.mode, query.level)
    board = boards.board(series, query.window, query.date or day_of(now_ms))
    if query.cursor and not query.date:
        # Whoever began paging before midnight stays on the board that they began with.
        begun, _ = read_cursor(query.cursor)
        if begun.startswith(f"{series}:{query.window}:"):
            board = begun
    page = await _page(db, board, query)
    entries = [
        LeaderboardEntry(rank, unnamed(place.player_id), place.score, place.match_id)
        for rank, place in enumerate(page.places, page.first_rank)
    ]
    if query.mode == "daily":
        await note_replay_times(db, series, entries, now_ms)
    return Leaderboard(entries, _next_cursor(page))


async def ratings(db: Connection, query: RatingQuery) -> RatingBoard:
    check_level(query.game, query.level)
    bots = isinstance(query, GetBotRatingBoard)
    board = boards.rating_board(query.game, query.level, "bots" if bots else "people")
    page = await _page(db, board, query)
    entries = [
        RatingEntry(rank, unnamed(p.player_id, bots), shown(Skill(p.score, 0, p.games)), p.games)
        for rank, p in enumerate(page.places, page.first_rank)
    ]
    return RatingBoard(entries, _next_cursor(page))


async def _page(db: Connection, board: str, query: GetLeaderboard | RatingQuery) -> ranking.Page:
    limit = checked_limit(query.limit)
    if query.cursor:
        begun, key = read_cursor(query.cursor)
        if begun != board:
            raise bad_cursor()
        return await ranking.page_after(db, board, key, limit)
    if query.around and is_id(query.around):
        return await ranking.page_around(db, board, query.around, limit)
    return await ranking.page_after(db, board, b"", limit)


def _next_cursor(page: ranking.Page) -> str | None:
    return write_cursor(page.places[-1].board, page.places[-1].key) if page.has_more else None
