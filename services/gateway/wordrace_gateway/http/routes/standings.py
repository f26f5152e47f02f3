"""What anyone may read: the day, the rules, leaderboards, profiles and live matches."""

import datetime as dt
from typing import Annotated, Any

from litestar import Response, get
from litestar.params import Parameter

from wordrace_shared.contracts import commands, queries
from wordrace_shared.contracts.games import GAMES, HOUSE_BOTS, check_game
from wordrace_shared.wire.players import Pool
from wordrace_shared.wire.service import RuleTables, Today
from wordrace_shared.wire.standings import (
    HeadToHead,
    Leaderboard,
    MatchList,
    Profile,
    RatingBoard,
    Window,
)

from ...context import Gateway
from ...players import accounts, pro
from ...players.mentions import Document
from ..callers import origin_of
from .common import (
    ANYONE,
    Call,
    Cursor,
    Limit,
    as_json,
    checked_cursor,
    checked_date,
    checked_player,
    gateway_of,
    relay,
    viewer_id,
)
from .words import look_up_word

Around = Annotated[str | None, Parameter(description="Centre the page on the player of this id.")]


async def profile_of(
    gateway: Gateway, player_id: str, *, own: bool, even_banned: bool = False
) -> Document:
    bot, periods = True, tuple[queries.ProPeriod, ...]()
    if player_id not in HOUSE_BOTS:
        async with gateway.database.connection() as db:
            player = await accounts.describe(db, player_id)
            bot, periods = player["bot"], await pro.periods(db, player_id)
        if player["banned"] and not even_banned:
            raise accounts.unknown_player()
    profile: Document = await gateway.named(queries.GetProfile(player_id, periods, own))
    profile["player"]["bot"] = bot
    return profile


async def _board(request: Call, query: queries.Query[Any]) -> Response[Any]:
    return Response(await gateway_of(request).boards.page(query, origin_of(request.scope)))


@get("/today", security=ANYONE)
async def get_today(request: Call) -> Response[Today]:
    """The day in New York, its notices and, for a player, their prizes."""
    today = commands.GetToday(await viewer_id(request, racing=True))
    return await relay(request, today)


@get("/rules")
async def get_rules(request: Call) -> Response[RuleTables]:
    """The games that can be played: what each offers, and the tables that it scores by."""
    rules = await gateway_of(request).named(commands.GetRules())
    rules["catalog"] = {
        game: info.listing() for game, info in GAMES.items() if game in rules["games"]
    }
    return as_json(rules)


@get("/leaderboards/{game:str}/{mode:str}/{level:str}")
async def get_leaderboard(
    request: Call,
    game: str,
    mode: str,
    level: str,
    window: Window = "all",
    date: dt.date | None = None,
    limit: Limit = 50,
    cursor: Cursor = None,
    around: Around = None,
) -> Response[Leaderboard]:
    """Each player's best score. `date` picks a past day or week."""
    check_game(game, mode, level, status=404)
    query = queries.GetLeaderboard(
        *(game, mode, level, window),
        date=checked_date(date) if date else None,
        limit=limit,
        cursor=checked_cursor(cursor),
        around=checked_player(around) if around else None,
    )
    return await _board(request, query)


@get("/ratings/{game:str}/{level:str}")
async def get_ratings(
    request: Call,
    game: str,
    level: str,
    limit: Limit = 50,
    cursor: Cursor = None,
    around: Around = None,
    pool: Pool = "people",
) -> Response[RatingBoard]:
    """Players by their quick-match rating. Bots race only each other, and have their own table."""
    check_game(game, "challenge", level, status=404)
    around = checked_player(around) if around else None
    query = queries.GetBotRatingBoard if pool == "bots" else queries.GetRatingBoard
    return await _board(request, query(game, level, limit, checked_cursor(cursor), around))


@get("/live")
async def get_live_matches(request: Call, limit: Limit = 50) -> Response[MatchList]:
    """Listed races that are under way, best first."""
    gateway = gateway_of(request)
    live = await gateway.named(queries.GetLiveMatches(limit))
    for match in live["matches"]:
        match["spectators"] = gateway.spectators(match["id"])
    return as_json(live)


@get("/players/{player_id:str}", security=ANYONE)
async def get_profile(request: Call, player_id: str) -> Response[Profile]:
    """Ratings, statistics and streaks. Only the player sees the `tags` of their Dailies."""
    own = await viewer_id(request) == player_id
    profile = await profile_of(gateway_of(request), checked_player(player_id), own=own)
    for statistics in profile["statistics"]:
        # Two readings would tell the hand of today's play, and a Daily shows only its score.
        if statistics["mode"] == "daily" and not own:
            statistics["tags"] = {}
    return as_json(profile)


@get("/players/{player_id:str}/matches")
async def get_player_matches(
    request: Call, player_id: str, limit: Limit = 50, cursor: Cursor = None
) -> Response[MatchList]:
    """The player's finished and listed matches, newest first, less those that came to nothing."""
    await _check_shown(request, player_id)
    query = queries.GetMatches(player_id, False, "all", limit, checked_cursor(cursor), tidy=True)
    return await relay(request, query)


@get("/players/{player_id:str}/versus/{rival_id:str}")
async def get_head_to_head(request: Call, player_id: str, rival_id: str) -> Response[HeadToHead]:
    """Their races with each other, from the first player's side."""
    await _check_shown(request, player_id, rival_id)
    return await relay(request, queries.GetHeadToHead(player_id, rival_id))


async def _check_shown(request: Call, *player_ids: str) -> None:
    people = {checked_player(player_id) for player_id in player_ids} - HOUSE_BOTS.keys()
    async with gateway_of(request).database.connection() as db:
        for player_id in people:
            if (await accounts.describe(db, player_id))["banned"]:
                raise accounts.unknown_player()


HANDLERS = [
    get_today,
    get_rules,
    look_up_word,
    get_leaderboard,
    get_ratings,
    get_live_matches,
    get_profile,
    get_player_matches,
    get_head_to_head,
]
