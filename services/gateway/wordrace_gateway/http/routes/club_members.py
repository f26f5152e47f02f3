"""A club's members: listing them, their roles, hiding a name, leaving and removing."""

from litestar import delete, get, patch

from wordrace_shared.wire.clubs import MemberChange, Members

from ... import limits
from ...backend.peers import ClubChanged
from ...clubs import members
from ...clubs.access import is_host
from ...clubs.roster import roster
from .common import ANYONE, SIGNED_IN, Call, gateway_of, signed_in
from .readers import Key, club_for, spender


@get("/clubs/{club_id:str}/members", security=ANYONE)
async def get_members(request: Call, club_id: str, key: Key = None) -> Members:
    """Longest-standing first. Hosts also see hidden names, and who has been removed."""
    club = (await club_for(request, club_id, key)).club
    async with gateway_of(request).database.connection() as db:
        return await roster(db, club_id, for_host=is_host(club))


@patch("/clubs/{club_id:str}/members/{player_id:str}", security=SIGNED_IN)
async def change_member(request: Call, club_id: str, player_id: str, data: MemberChange) -> Members:
    """A host hides or shows a name. The owner gives a role, or hands the club on."""
    gateway, host = gateway_of(request), await spender(request, limits.HOST_CHANGES)
    async with gateway.database.transaction() as db:
        await members.change(db, club_id, host.id, player_id, data)
        listed = await roster(db, club_id, for_host=True)
    renamed = None if data.name_hidden is None else player_id
    gateway.announce_club(ClubChanged(club_id, renamed))
    return listed


@delete("/clubs/{club_id:str}/members/{player_id:str}", security=SIGNED_IN)
async def remove_member(request: Call, club_id: str, player_id: str) -> None:
    """A member leaves, or a host removes one. They drop out of every tournament that is open."""
    gateway, caller = gateway_of(request), await signed_in(request)
    leaving = player_id == caller.id
    gateway.limiter.spend(limits.JOINS if leaving else limits.HOST_CHANGES, caller.id)
    async with gateway.database.transaction() as db:
        if leaving:
            await members.leave(db, club_id, player_id, gateway.clock())
        else:
            await members.remove(db, club_id, caller.id, player_id, gateway.clock())
    gateway.announce_club(ClubChanged(club_id))
    await gateway.outbox.flush(player_id)


@delete("/clubs/{club_id:str}/removed/{player_id:str}", security=SIGNED_IN)
async def allow_back(request: Call, club_id: str, player_id: str) -> None:
    """A host lets a removed player join again."""
    gateway, host = gateway_of(request), await spender(request, limits.HOST_CHANGES)
    async with gateway.database.transaction() as db:
        await members.allow_back(db, club_id, host.id, player_id)
    gateway.announce_club(ClubChanged(club_id))


HANDLERS = [get_members, change_member, remove_member, allow_back]
