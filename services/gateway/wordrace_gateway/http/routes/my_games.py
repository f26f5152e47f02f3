"""The caller's own matches."""

import datetime as dt
from typing import Annotated, Literal

from litestar import Response, get
from litestar.params import Parameter

from wordrace_shared.contracts import queries
from wordrace_shared.contracts.dates import day_of
from wordrace_shared.contracts.games import check_game
from wordrace_shared.wire.standings import Calendar, MatchList

from ... import limits
from ...context import Gateway
from ...players.mentions import Document
from ...rivals.turns import note_turns
from .common import (
    SIGNED_IN,
    Call,
    Cursor,
    Limit,
    as_json,
    checked_cursor,
    checked_date,
    gateway_of,
    relay,
    signed_in,
)
from .readers import spender

Which = Annotated[Literal["open", "over", "all"], Parameter(query="state")]


async def _readable(gateway: Gateway, query: queries.GetMatches) -> Document:
    page: Document = await gateway.named(query)
    if club_ids := {match.get("club_id") for match in page["matches"]} - {None}:
        unreadable = club_ids - await gateway.access.readable_clubs(list(club_ids), query.player_id)
        page["matches"] = [m for m in page["matches"] if m.get("club_id") not in unreadable]
    return page


@get("/me/matches", security=SIGNED_IN)
async def get_my_matches(
    request: Call, which: Which = "all", limit: Limit = 50, cursor: Cursor = None
) -> Response[MatchList]:
    """The caller's matches, newest first, less the rounds of private clubs that they have left."""
    caller = await signed_in(request)
    query = queries.GetMatches(caller.id, True, which, limit, checked_cursor(cursor))
    return as_json(await _readable(gateway_of(request), query))


@get("/me/games", security=SIGNED_IN)
async def get_my_games(
    request: Call, which: Which = "all", limit: Limit = 50, cursor: Cursor = None
) -> Response[MatchList]:
    """The same less those that came to nothing, with whose turn it is and the scores so far."""
    gateway, caller = gateway_of(request), await spender(request, limits.OWN_LISTS)
    query = queries.GetMatches(caller.id, True, which, limit, checked_cursor(cursor), tidy=True)
    page = await _readable(gateway, query)
    await note_turns(gateway.services, caller.id, page["matches"])
    return as_json(page)


@get("/me/calendar/{game:str}/{level:str}", security=SIGNED_IN)
async def get_my_calendar(
    request: Call, game: str, level: str, month: dt.date | None = None
) -> Response[Calendar]:
    """The caller's Dailies in the month that holds the date `month`, by default this one."""
    caller = await signed_in(request)
    check_game(game, "daily", level, status=404)
    month = checked_date(month or day_of(gateway_of(request).clock()))
    return await relay(request, queries.GetCalendar(caller.id, game, level, month))


HANDLERS = [get_my_matches, get_my_games, get_my_calendar]
