"""Telling the site's moderators about a player, a name or a club."""

from litestar import post

from wordrace_shared.contracts.commands import Look
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.games import HOUSE_BOTS
from wordrace_shared.contracts.ids import is_id
from wordrace_shared.wire.moderation import NewReport, Reported

from ... import limits
from ...clubs.access import Claim
from ...moderation import reports, typed
from ..callers import address_of
from .common import SIGNED_IN, Call, checked_player, gateway_of, signed_in


@post("/reports", security=SIGNED_IN, stores_kb=4)
async def report(request: Call, data: NewReport) -> Reported:
    """Only moderators see it. Sending the same report again changes nothing."""
    gateway, caller = gateway_of(request), await signed_in(request)
    if not (reason := typed.reason(data.reason)):
        raise Refusal(400, "bad_reason", "Say what is wrong, so that a moderator can look into it.")
    if bool(data.player_id) == bool(data.club_id):
        raise Refusal(400, "bad_report", "Give `player_id` or `club_id`, and not both.")
    if data.player_id == caller.id or data.player_id in HOUSE_BOTS:
        raise Refusal(400, "bad_report", "You can't report yourself or a house bot.")
    player_id = checked_player(data.player_id) if data.player_id else None
    club_id = await _club(request, data.club_id, caller.id) if data.club_id else None
    if data.match_id:
        await gateway.access.match(data.match_id, Claim(caller.id))
        match = await gateway.ask(Look(data.match_id, None))
        people = [
            *(seat.player for seat in match.seats),
            *match.invited,
            *match.declined,
            match.host,
        ]
        if player_id and not any(each and each.id == player_id for each in people):
            raise Refusal(400, "bad_report", "That player is not in that match.")
    gateway.limiter.spend(limits.REPORTS, caller.id)
    gateway.limiter.spend(limits.REPORTS_AT_ADDRESS, address_of(request))
    complaint = reports.Complaint(caller.id, player_id, club_id, data.match_id or None, reason)
    async with gateway.database.transaction() as db:
        return Reported(await reports.file(db, complaint, gateway.clock()))


async def _club(request: Call, code_or_id: str, player_id: str) -> str:
    """Whoever has the code has seen the name, so a stranger may report by that."""
    gateway = gateway_of(request)
    if is_id(code_or_id):
        return (await gateway.access.club(code_or_id, Claim(player_id))).club.id
    return (await gateway.lookups.to_show(code_or_id, player_id, address_of(request))).id


HANDLERS = [report]
