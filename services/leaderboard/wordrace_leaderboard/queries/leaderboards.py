"""Pages of the boards of scores and of ratings."""

from wordrace_shared.contracts.dates import day_of
from wordrace_shared.contracts.games import check_game
from wordrace_shared.contracts.ids import is_id
from wordrace_shared.contracts.queries import GetBotRatingBoard, GetLeaderboard, GetRatingBoard
from wordrace_shared.contracts.ratings import shown
from wordrace_shared.wire.standings import Leaderboard, LeaderboardEntry, RatingBoard, RatingEntry

from ..database import Connection
from ..projections import boards, ranking, rows, tallies
from .arguments import bad_cursor, check_level, checked_limit, read_cursor, unnamed, write_cursor
from .entries import complete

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
    await complete(db, entries, now_ms)
    return Leaderboard(entries, _next_cursor(page))


async def ratings(db: Connection, query: RatingQuery) -> RatingBoard:
    check_level(query.game, query.level)
    bots = isinstance(query, GetBotRatingBoard)
    board = boards.rating_board(query.game, query.level, "bots" if bots else "people")
    page = await _page(db, board, query)
    topic = boards.rating_board(query.game, query.level)
    sums = await tallies.read(db, [(place.player_id, topic) for place in page.places])
    entries = []
    for rank, place in enumerate(page.places, page.first_rank):
        rating = shown(rows.skill_from(sums[place.player_id, topic]))
        entries.append(RatingEntry(rank, unnamed(place.player_id, bots), rating, place.games))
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
