"""A club's tables: Today, its seasons and its past tournaments."""

import datetime as dt
from typing import Annotated

from litestar import Response, get, post
from litestar.params import Parameter

from wordrace_shared.contracts import queries
from wordrace_shared.contracts.dates import day_closes_ms, day_of, to_datetime
from wordrace_shared.contracts.games import HOUSE_BOTS, check_game
from wordrace_shared.contracts.tournament_commands import HOUSE_CLUB_ID
from wordrace_shared.wire.clubs import ClubDay, Season
from wordrace_shared.wire.tournaments import TournamentList

from ... import limits
from ...backend.peers import ClubChanged
from ...clubs import members, rows
from ...clubs.access import require
from ...clubs.rows import ClubRow, SeasonRow
from ...context import Gateway
from ...players.mentions import Document
from .common import (
    ANYONE,
    CSV,
    SIGNED_IN,
    Call,
    Cursor,
    Limit,
    as_json,
    as_spreadsheet,
    checked_cursor,
    checked_date,
    gateway_of,
    signed_in,
)
from .readers import Key, club_for, spender

Which = Annotated[int | None, Parameter(description="From 1. By default, the one that is open.")]


async def _hosted(request: Call, club_id: str) -> ClubRow:
    return await gateway_of(request).access.in_club(club_id, (await signed_in(request)).id, "host")


async def _day_query(
    gateway: Gateway, club_id: str, game: str, level: str, date: dt.date | None
) -> queries.GetClubDay:
    check_game(game, "daily", level, status=404)
    date = checked_date(date or day_of(gateway.clock()))
    async with gateway.database.connection() as db:
        return queries.GetClubDay(game, level, date, await members.ids(db, club_id))


async def _season_query(
    gateway: Gateway, club: ClubRow, number: int | None
) -> tuple[SeasonRow, queries.GetSeason]:
    """A past season stands as it was, and the open one has only those who are still members."""
    async with gateway.database.connection() as db:
        season = await rows.season(db, club, club.season if number is None else number)
        present = await members.ids(db, club.id) if season.ended_ms is None else None
    if present is not None and club.id == HOUSE_CLUB_ID:
        present += tuple(HOUSE_BOTS)
    from_ms = season.started_ms if season.number > 1 else 0
    return season, queries.GetSeason(club.id, from_ms, season.ended_ms, present)


def _season(season: SeasonRow, seasons: int, entries: list[Document]) -> Response[Season]:
    times = {
        "started_at": to_datetime(season.started_ms),
        "ended_at": None if season.ended_ms is None else to_datetime(season.ended_ms),
    }
    return as_json({"season": season.number, "seasons": seasons, **times, "entries": entries})


@get("/clubs/{club_id:str}/daily/{game:str}/{level:str}", security=ANYONE)
async def get_club_day(
    request: Call, club_id: str, game: str, level: str, date: dt.date | None = None, key: Key = None
) -> Response[ClubDay]:
    """The members' rows of a Daily's board, ranked among themselves. By default, today's."""
    gateway = gateway_of(request)
    await club_for(request, club_id, key)
    query = await _day_query(gateway, club_id, game, level, date)
    replays = gateway.clock() >= day_closes_ms(query.date)
    entries = await gateway.club_names.ask(club_id, query)
    return as_json({"date": query.date, "replays": replays, "entries": entries})


@get(
    "/clubs/{club_id:str}/daily/{game:str}/{level:str}/table.csv",
    media_type=CSV,
    security=SIGNED_IN,
)
async def download_club_day(
    request: Call, club_id: str, game: str, level: str, date: dt.date | None = None
) -> Response[bytes]:
    """The same for a host's spreadsheet, with no name hidden."""
    gateway, club = gateway_of(request), await _hosted(request, club_id)
    query = await _day_query(gateway, club.id, game, level, date)
    lines = [(e["rank"], e["player"]["name"], e["score"]) for e in await gateway.named(query)]
    return as_spreadsheet(("rank", "name", "score"), lines, f"{game}-{level}-{query.date}")


@get("/clubs/{club_id:str}/season", security=ANYONE)
async def get_season(
    request: Call, club_id: str, season: Which = None, key: Key = None
) -> Response[Season]:
    """Each player's points and wins over the tournaments that finished in a season."""
    gateway, club = gateway_of(request), (await club_for(request, club_id, key)).club
    found, query = await _season_query(gateway, club, season)
    return _season(found, club.season, await gateway.club_names.ask(club_id, query))


@get("/clubs/{club_id:str}/season.csv", media_type=CSV, security=SIGNED_IN)
async def download_season(request: Call, club_id: str, season: Which = None) -> Response[bytes]:
    """The same for a host's spreadsheet, with no name hidden."""
    gateway = gateway_of(request)
    found, query = await _season_query(gateway, await _hosted(request, club_id), season)
    lines = [
        (entry["rank"], entry["player"]["name"], entry["points"], entry["wins"], entry["played"])
        for entry in await gateway.named(query)
    ]
    heads = ("rank", "name", "points", "wins", "played")
    return as_spreadsheet(heads, lines, f"season-{found.number}")


@post("/clubs/{club_id:str}/season", status_code=200, security=SIGNED_IN)
async def start_season(request: Call, club_id: str) -> Response[Season]:
    """A host ends the season and starts the next. Past ones stay readable."""
    gateway, host = gateway_of(request), await spender(request, limits.NEW_SEASONS)
    async with gateway.database.transaction() as db:
        club = require(await rows.locked(db, club_id, host.id), "host")
        season = await rows.start_season(db, club, gateway.clock())
    gateway.announce_club(ClubChanged(club_id))
    return _season(season, season.number, [])


@get("/clubs/{club_id:str}/tournaments", security=ANYONE)
async def get_past_tournaments(
    request: Call, club_id: str, limit: Limit = 50, cursor: Cursor = None, key: Key = None
) -> Response[TournamentList]:
    """The club's finished tournaments, latest first."""
    club = (await club_for(request, club_id, key)).club
    query = queries.GetPastTournaments(club_id, limit, checked_cursor(cursor))
    page = await gateway_of(request).club_names.ask(club_id, query)
    for summary in page["tournaments"]:
        summary["club_name"] = club.name
    return as_json(page)


HANDLERS = [
    get_club_day,
    download_club_day,
    get_season,
    download_season,
    start_season,
    get_past_tournaments,
]
