"""Making, finding, joining and changing clubs."""

import asyncio
from collections.abc import Awaitable, Callable

from litestar import Response, get, patch, post

from wordrace_shared.contracts.tournament_commands import Agenda, GetAgenda
from wordrace_shared.wire.clubs import Club, ClubChange, ClubList, ClubPreview, JoinClub, NewClub

from ... import limits
from ...backend.database import Connection
from ...backend.peers import ClubChanged
from ...clubs import members, rows
from ...clubs.access import ClubView, require, view_of
from ...context import Gateway
from ...players import names
from ..callers import address_of
from .common import ANYONE, SIGNED_IN, Call, as_qr_code, gateway_of, signed_in, viewer_id
from .readers import Key, club_for, spender


def _document(view: ClubView, agenda: Agenda) -> Club:
    club = view.club
    return Club(
        id=club.id,
        name=club.name,
        code=view.code,
        public=club.public,
        role=club.role,
        members=club.members,
        screen_key=view.screen_key,
        tournament_id=agenda.tournaments[0].id if agenda.tournaments else None,
        tournaments=agenda.tournaments,
        last_tournament_id=agenda.last_tournament_id,
        closed=club.closed,
        reactions=club.reactions,
        season=club.season,
    )


async def _with_agenda(gateway: Gateway, view: ClubView) -> Club:
    """An open tournament has no winners yet, so there are no players' names to fill in."""
    agenda = await gateway.ask(GetAgenda(view.club.id))
    for summary in agenda.tournaments:
        summary.club_name = view.club.name
    return _document(view, agenda)


async def _change(
    request: Call, club_id: str, change: Callable[[Connection, str], Awaitable[None]]
) -> Club:
    gateway, host = gateway_of(request), await spender(request, limits.HOST_CHANGES)
    async with gateway.database.transaction() as db:
        require(await rows.locked(db, club_id, host.id), "host")
        await change(db, club_id)
        club = require(await rows.by_id(db, club_id, host.id), "host")
    gateway.announce_club(ClubChanged(club_id))
    return await _with_agenda(gateway, ClubView(club))


@post("/clubs", security=SIGNED_IN)
async def create_club(request: Call, data: NewClub) -> Club:
    """The caller is its owner. Whether it is public can't be changed later."""
    gateway, caller = gateway_of(request), await signed_in(request)
    gateway.limiter.spend(limits.NEW_CLUBS, caller.id)
    name = names.tidied(data.name).text
    async with gateway.database.transaction() as db:
        club = await members.found(db, caller.id, name, data.public, gateway.clock())
    gateway.live_inboxes.announce(caller.id)
    return _document(ClubView(club), Agenda([], None))


@post("/clubs/join", status_code=200, security=SIGNED_IN)
async def join_club(request: Call, data: JoinClub) -> Club:
    """Join by the code, or by a link that has it. Joining again changes nothing."""
    gateway, caller = gateway_of(request), await signed_in(request)
    club = await gateway.lookups.to_join(data.code, caller.id, address_of(request))
    if club.role is None:
        gateway.limiter.spend(limits.JOINS, caller.id)
        async with gateway.database.transaction() as db:
            club = await members.join(db, club, caller.id, gateway.clock())
        gateway.live_inboxes.announce(caller.id)
    return await _with_agenda(gateway, ClubView(club))


@get("/club-codes/{code:str}", security=ANYONE)
async def get_club_by_code(request: Call, code: str, key: Key = None) -> ClubPreview:
    """What someone who has only the code may know."""
    lookups = gateway_of(request).lookups
    club = await lookups.to_show(code, await viewer_id(request), address_of(request))
    if view := view_of(club, key):
        return ClubPreview(club.id, club.name, club.members, view.club.role)
    return ClubPreview(None, club.name, club.members, None)


@get("/club-codes/{code:str}/qr.svg", media_type="image/svg+xml", security=ANYONE)
async def get_club_qr_code(request: Call, code: str) -> Response[bytes]:
    """A QR code of the club's link."""
    lookups = gateway_of(request).lookups
    club = await lookups.to_show(code, await viewer_id(request), address_of(request))
    return as_qr_code(request, f"/c/{club.code}")


@get("/me/clubs", security=SIGNED_IN)
async def get_my_clubs(request: Call) -> ClubList:
    """The caller's clubs, the latest joined first."""
    gateway, caller = gateway_of(request), await signed_in(request)
    async with gateway.database.connection() as db:
        clubs = await rows.of_player(db, caller.id)
    return ClubList(await asyncio.gather(*(_with_agenda(gateway, ClubView(c)) for c in clubs)))


@get("/clubs/{club_id:str}", security=ANYONE)
async def get_club(request: Call, club_id: str, key: Key = None) -> Club:
    """The club as this caller may see it."""
    return await _with_agenda(gateway_of(request), await club_for(request, club_id, key))


@patch("/clubs/{club_id:str}", security=SIGNED_IN)
async def change_club(request: Call, club_id: str, data: ClubChange) -> Club:
    """A host renames the club, closes it to newcomers, or turns reactions off."""

    async def change(db: Connection, club_id: str) -> None:
        name = None if data.name is None else names.tidied(data.name).text
        await rows.change(db, club_id, name, data.closed, data.reactions)

    return await _change(request, club_id, change)


@post("/clubs/{club_id:str}/code", status_code=200, security=SIGNED_IN)
async def replace_code(request: Call, club_id: str) -> Club:
    """A host replaces the code. The old one stops working, and the members stay."""
    return await _change(request, club_id, rows.replace_code)


@post("/clubs/{club_id:str}/screen-key", status_code=200, security=SIGNED_IN)
async def replace_screen_key(request: Call, club_id: str) -> Club:
    """A host replaces the screen key. Sockets that needed the old one close."""
    return await _change(request, club_id, rows.replace_key)


HANDLERS = [
    create_club,
    join_club,
    get_club_by_code,
    get_club_qr_code,
    get_my_clubs,
    get_club,
    change_club,
    replace_code,
    replace_screen_key,
]
