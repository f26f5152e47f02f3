"""Turns a request into the claim that `clubs/access.py` judges."""

from typing import Annotated

from litestar.params import Parameter

from wordrace_shared.contracts.ids import is_round_id

from ...clubs.access import Claim, ClubView, Grant
from ...limits import Rate
from ...players.credentials import Caller
from .common import Call, checked_match, gateway_of, signed_in, viewer_id

Key = Annotated[
    str | None, Parameter(description="A club's screen key, which reads as a spectator does.")
]


async def club_for(request: Call, club_id: str, key: str | None) -> ClubView:
    return await gateway_of(request).access.club(club_id, Claim(await viewer_id(request), key))


async def tournament_for(request: Call, tournament_id: str, key: str | None) -> Grant:
    claim = Claim(await viewer_id(request, racing=True), key)
    return await gateway_of(request).access.tournament(tournament_id, claim)


async def check_readable(request: Call, match_id: str, key: str | None) -> None:
    """For a read that is the same for all who may make it. Only a round asks who is calling."""
    if is_round_id(checked_match(match_id)):
        claim = Claim(await viewer_id(request, racing=True), key)
        gateway = gateway_of(request)
        await gateway.access.match_to_read(match_id, claim, gateway.clock())


async def check_playable(request: Call, match_id: str, player_id: str) -> None:
    await gateway_of(request).access.match(match_id, Claim(player_id))


async def spender(request: Call, rate: Rate) -> Caller:
    """The caller, who is about to do something that has this rate."""
    caller = await signed_in(request)
    gateway_of(request).limiter.spend(rate, caller.id)
    return caller
