"""The moderators' routes. `screen` lets nobody else reach any of them."""

from typing import Annotated

from litestar import Router, get, post
from litestar.params import Parameter

from wordrace_shared.contracts.commands import GetEvidence
from wordrace_shared.contracts.ids import is_id
from wordrace_shared.contracts.queries import GetHeld
from wordrace_shared.wire import moderation as wire
from wordrace_shared.wire.status import Status

from ...clubs.access import Claim
from ...clubs.refusals import unknown_club
from ...moderation import files, plans, record, reports
from ...moderation.moderators import Moderator
from .common import (
    SIGNED_IN,
    Call,
    Cursor,
    checked_cursor,
    checked_match,
    checked_player,
    gateway_of,
    link_to,
    signed_in,
)

Search = Annotated[str, Parameter(max_length=wire.MAX_REASON_CHARS)]


def _checked_club(club_id: str) -> str:
    if not is_id(club_id):
        raise unknown_club()
    return club_id


@get("/status")
async def get_site_status(request: Call) -> Status:
    """What `wordrace status` shows, as far as a gateway can find it out."""
    return await gateway_of(request).overview.status(link_to(request, ""))


@get("/activity")
async def get_site_activity(request: Call) -> wire.Activity:
    """The last 30 days."""
    return await gateway_of(request).overview.activity()


@get("/search")
async def search_everything(request: Call, q: Search) -> wire.Found:
    """By part of a name, an id, a club's code, or a link."""
    gateway = gateway_of(request)
    return await files.search(gateway.database, gateway.services, q)


@get("/reports")
async def get_open_reports(request: Call, cursor: Cursor = None) -> wire.ReportList:
    """Less those from players who have since been banned."""
    async with gateway_of(request).database.connection() as db:
        return await reports.queue(db, cursor)


@get("/held")
async def get_held_scores(request: Call, cursor: Cursor = None) -> wire.HeldList:
    """The scores that wait to be released or unranked."""
    gateway = gateway_of(request)
    held = await gateway.ask(GetHeld(cursor=checked_cursor(cursor)))
    await files.fill_names(gateway.database, [each.player for each in held.scores])
    return held


@get("/players/{player_id:str}")
async def get_player_file(request: Call, player_id: str) -> wire.PlayerPage:
    """A player, even one who is banned."""
    gateway = gateway_of(request)
    return await files.player_page(gateway.database, gateway.services, checked_player(player_id))


@get("/clubs/{club_id:str}")
async def get_club_file(request: Call, club_id: str) -> wire.ClubPage:
    """A club, even a private one. The reading is recorded."""
    gateway, caller = gateway_of(request), await signed_in(request)
    async with gateway.database.transaction() as db:
        return await files.club_page(db, _checked_club(club_id), caller.id, gateway.clock())


@get("/matches/{match_id:str}")
async def get_evidence(request: Call, match_id: str) -> wire.Evidence:
    """The pace of each seat's moves, and how often they equal a search's best."""
    gateway, caller = gateway_of(request), await signed_in(request)
    await gateway.access.match_to_read(match_id, Claim(caller.id), gateway.clock())
    evidence = await gateway.ask(GetEvidence(match_id))
    players = [seat.player for seat in evidence.seats] + [bot.player for bot in evidence.house_bots]
    await files.fill_names(gateway.database, players)
    return evidence


@get("/actions")
async def get_actions(
    request: Call,
    cursor: Cursor = None,
    player_id: str | None = None,
    club_id: str | None = None,
    match_id: str | None = None,
) -> wire.ActionList:
    """The record of what moderators have done, or of what they did to one thing."""
    async with gateway_of(request).database.connection() as db:
        return await record.page(
            db,
            cursor,
            player_id=player_id and checked_player(player_id),
            club_id=club_id and _checked_club(club_id),
            match_id=match_id and checked_match(match_id),
        )


@post("/actions")
async def take_action(request: Call, data: wire.NewAction) -> wire.Action:
    """It is recorded under the caller's name."""
    by = Moderator((await signed_in(request)).id)
    return (await gateway_of(request).desk.perform(by, plans.planned(data))).action


@post("/actions/{action_id:int}/undo", status_code=200)
async def undo_action(request: Call, action_id: int) -> wire.Action:
    """Puts back what the action changed, and reopens the report that it closed."""
    by = Moderator((await signed_in(request)).id)
    return (await gateway_of(request).desk.undo(by, action_id)).action


HANDLERS = [
    Router(
        "/admin",
        route_handlers=[
            get_site_status,
            get_site_activity,
            search_everything,
            get_open_reports,
            get_held_scores,
            get_player_file,
            get_club_file,
            get_evidence,
            get_actions,
            take_action,
            undo_action,
        ],
        security=SIGNED_IN,
        opt={"moderators_only": True},
    )
]
