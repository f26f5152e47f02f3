"""A tournament as a download: its record, its table and its calendar file."""

import asyncio

from litestar import Response, get

from wordrace_shared.contracts.dates import to_datetime
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.tournament_commands import LookAtTournament
from wordrace_shared.wire.tournaments import TournamentRecord

from ... import limits
from ...clubs.calendars import calendar_file
from ...clubs.spreadsheets import Cell
from ..callers import address_of
from .common import (
    ANYONE,
    CSV,
    SIGNED_IN,
    Call,
    as_download,
    as_file,
    as_spreadsheet,
    gateway_of,
    link_to,
    signed_in,
)
from .readers import Key, club_for, tournament_for


@get("/tournaments/{tournament_id:str}/record", security=ANYONE)
async def get_tournament_record(
    request: Call, tournament_id: str, key: Key = None
) -> Response[TournamentRecord]:
    """What `wordrace verify` checks. 409 until the tournament has finished."""
    gateway, grant = gateway_of(request), await tournament_for(request, tournament_id, key)
    gateway.limiter.spend(limits.DOWNLOADS, grant.player_id or address_of(request))
    record = await gateway.recorder.record(grant.club_id, tournament_id)
    return as_download(record, f"wordrace-{tournament_id}.json")


@get("/tournaments/{tournament_id:str}/table.csv", media_type=CSV, security=SIGNED_IN)
async def download_standings(request: Call, tournament_id: str) -> Response[bytes]:
    """The standings for a host's spreadsheet, with no name hidden."""
    gateway, host = gateway_of(request), await signed_in(request)
    await gateway.access.in_tournament(tournament_id, host.id, "host")
    standings = (await gateway.named(LookAtTournament(tournament_id, None)))["standings"]
    ended = range(1, len(standings[0]["rounds"]) + 1) if standings else ()
    heads = ["rank", "name", "points", "rounds_won"]
    heads += [f"round_{number}_{part}" for number in ended for part in ("score", "points")]
    lines: list[list[Cell]] = [
        [each["rank"], each["player"]["name"], each["points"], each["rounds_won"]]
        + [played[part] for played in each["rounds"] for part in ("score", "points")]
        for each in standings
    ]
    return as_spreadsheet(heads, lines, tournament_id)


@get("/tournaments/{tournament_id:str}/calendar.ics", media_type="text/calendar", security=ANYONE)
async def download_calendar(request: Call, tournament_id: str, key: Key = None) -> Response[bytes]:
    """A scheduled tournament and its repeat. The link has the code if the caller may have that."""
    gateway, grant = gateway_of(request), await tournament_for(request, tournament_id, key)
    tournament = await gateway.ask(LookAtTournament(tournament_id, None))
    if tournament.starts_at is None:
        raise Refusal(409, "not_scheduled", "This tournament has no set time: a host starts it.")
    view = await club_for(request, grant.club_id, key)
    gateway.limiter.spend(limits.DOWNLOADS, grant.player_id or address_of(request))
    link = link_to(request, f"/c/{view.code}" if view.code else f"/t/{tournament_id}")
    now = to_datetime(gateway.clock())
    body = await asyncio.to_thread(calendar_file, tournament, view.club.name, link, now)
    return as_file(body, f"wordrace-{tournament_id}.ics")


HANDLERS = [get_tournament_record, download_standings, download_calendar]
