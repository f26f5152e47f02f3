"""Who sits in a challenge, and when it starts."""

from litestar import Response, delete, post

from wordrace_shared.contracts import commands
from wordrace_shared.contracts.commands import Actor
from wordrace_shared.wire.matches import Match, SeatCount

from ... import limits
from ...storage import SEAT_KB
from .common import SIGNED_IN, Call, checked_player, gateway_of, relay, signed_in
from .readers import check_playable


async def _player(request: Call, match_id: str, rate: limits.Rate | None = None) -> str:
    caller = await signed_in(request, racing=True)
    if rate:
        gateway_of(request).limiter.spend(rate, caller.id)
    await check_playable(request, match_id, caller.id)
    return caller.id


@post("/matches/{match_id:str}/join", status_code=200, security=SIGNED_IN, stores_kb=SEAT_KB)
async def join_match(request: Call, match_id: str) -> Response[Match]:
    """Take the next seat. Joining again changes nothing."""
    caller = await signed_in(request)
    actor = Actor(caller.id, caller.bot)
    await check_playable(request, match_id, actor.id)
    return await relay(request, commands.Join(match_id, actor))


@post("/matches/{match_id:str}/decline", status_code=200, security=SIGNED_IN)
async def decline_match(request: Call, match_id: str) -> Response[Match]:
    """Say no to a seat that is kept for the caller."""
    return await relay(request, commands.Decline(match_id, await _player(request, match_id)))


@post("/matches/{match_id:str}/leave", status_code=200, security=SIGNED_IN)
async def leave_match(request: Call, match_id: str) -> Response[Match]:
    """Give up a seat in a lobby. If the host leaves, the next seat is host."""
    player_id = await _player(request, match_id, limits.JOINS)
    return await relay(request, commands.GiveUpSeat(match_id, player_id))


@post("/matches/{match_id:str}/start", status_code=200, security=SIGNED_IN)
async def start_match(request: Call, match_id: str) -> Response[Match]:
    """The host starts a live race. Any seat may while `host_away` is set."""
    return await relay(request, commands.Start(match_id, await _player(request, match_id)))


@post("/matches/{match_id:str}/withdraw", status_code=200, security=SIGNED_IN)
async def withdraw_match(request: Call, match_id: str) -> Response[Match]:
    """The host calls off a match that is waiting. This is how to leave a quick match."""
    return await relay(request, commands.Withdraw(match_id, await _player(request, match_id)))


@delete("/matches/{match_id:str}/players/{player_id:str}", status_code=200, security=SIGNED_IN)
async def remove_from_match(request: Call, match_id: str, player_id: str) -> Response[Match]:
    """The host takes back a seat in a lobby, or one that is kept. That player can't return."""
    host = await _player(request, match_id, limits.HOST_CHANGES)
    return await relay(request, commands.RemoveGuest(match_id, host, checked_player(player_id)))


@post("/matches/{match_id:str}/seats", status_code=200, security=SIGNED_IN)
async def set_seats(request: Call, match_id: str, data: SeatCount) -> Response[Match]:
    """The host sets how many seats a lobby has. That is how to let a latecomer into a rematch."""
    host = await _player(request, match_id, limits.JOINS)
    return await relay(request, commands.SetSeats(match_id, host, data.seats))


@post("/matches/{match_id:str}/close", status_code=200, security=SIGNED_IN)
async def close_seats(request: Call, match_id: str) -> Response[Match]:
    """The host closes an anytime challenge's spare seats, so it ends with those who have sat."""
    return await relay(request, commands.CloseSeats(match_id, await _player(request, match_id)))


HANDLERS = [
    join_match,
    decline_match,
    leave_match,
    start_match,
    withdraw_match,
    remove_from_match,
    set_seats,
    close_seats,
]
