"""Making, playing and reading matches."""

import asyncio
import time

import msgspec
from litestar import Response, get, post
from msgspec.structs import replace

from wordrace_shared.contracts import commands, queries
from wordrace_shared.contracts.commands import Actor
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.games import check_game
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.wire.matches import Match, NewMatch, QuickMatch
from wordrace_shared.wire.records import Record, Replay

from ... import limits, metrics, storage
from ...clubs.access import Claim
from ...context import Gateway
from ...decoding import AnyMove
from ...rivals import blocks
from ...sockets.match_room import awaited_host, is_queued
from .common import (
    ANYONE,
    SIGNED_IN,
    Call,
    Cursor,
    as_download,
    as_json,
    as_qr_code,
    checked_cursor,
    gateway_of,
    named,
    relay,
    signed_in,
    stored,
    viewer_id,
)
from .readers import Key, check_playable, check_readable

_COUNT_TIMEOUT_S = 1.0


async def _starter(request: Call) -> Actor:
    """The caller, who is about to make a match."""
    caller = await signed_in(request)
    gateway_of(request).limiter.spend(limits.NEW_MATCHES, caller.id)
    return Actor(caller.id, caller.bot)


async def _check_open_matches(gateway: Gateway, player_id: str) -> None:
    if (most := gateway.limiter.most(limits.OPEN_MATCHES, player_id)) is None:
        return
    try:
        async with asyncio.timeout(_COUNT_TIMEOUT_S):
            count = await gateway.ask(queries.CountOpenMatches(player_id, most))
    except (Refusal, TimeoutError):
        return  # Playing doesn't wait for the leaderboard service. The rate limit still holds.
    if count >= most:
        detail = f"You have {most} matches open. Finish or withdraw one first."
        raise Refusal(429, "too_many_matches", detail)


async def _make(request: Call, command: commands.Command[Match]) -> Response[Match]:
    match = await named(request, command)
    stored(request, storage.match_kb(match))
    return as_json(match)


@post("/matches", security=SIGNED_IN)
async def create_match(request: Call, data: NewMatch) -> Response[Match]:
    """The creator has seat 0. Asking for a Daily again gives the same match."""
    gateway, actor = gateway_of(request), await _starter(request)
    check_game(data.game, data.mode, data.level)
    if data.mode != "daily":
        await _check_open_matches(gateway, actor.id)
    if data.invite:
        data = replace(data, invite=await gateway.invitations.screen(actor.id, data.invite))
    command = commands.Arrange if commands.needs_arranging(data) else commands.Create
    return await _make(request, command(new_id(), actor, data))


# Its player may be moved to a second match, and the log notes whom they have met.
@post("/quick-match", status_code=200, security=SIGNED_IN, stores_kb=2 * storage.SEAT_KB)
async def quick_match(request: Call, data: QuickMatch) -> Response[Match]:
    """A rated match, waiting until a rival is found. Keep its socket open, or keep reading it."""
    gateway = gateway_of(request)
    # Noted before anything that can stall: the player may ask again elsewhere, and then withdraw.
    asked_at_ms = gateway.services.game.time_ms(commands.QUICK_MATCH_KEY)
    actor = await _starter(request)
    level = check_game(data.game, "challenge", data.level)
    skill = await gateway.ask(queries.GetSkill(actor.id, data.game, level))
    async with gateway.database.connection() as db:
        apart = await blocks.either_way(db, actor.id)
    seek = commands.Seek(actor, data.game, level, skill, apart, issued_at_ms=asked_at_ms)
    return await relay(request, seek)


@get("/matches/{match_id:str}", security=ANYONE)
async def get_match(request: Call, match_id: str, key: Key = None) -> Response[Match]:
    """The match as this caller may see it."""
    gateway, player_id = gateway_of(request), await viewer_id(request, racing=True)
    grant = await gateway.access.match_to_read(match_id, Claim(player_id, key), gateway.clock())
    match = await gateway.named(commands.Look(match_id, grant.player_id if grant else player_id))
    if is_queued(match) and match["you"] is not None:
        gateway.services.game.tell(commands.Presence(match_id, here=True))
    if player_id and awaited_host(match) == player_id:
        gateway.services.game.tell(commands.HostHere(match_id, player_id))
    return as_json(match)


@post("/matches/{match_id:str}/rematch", status_code=200, security=SIGNED_IN)
async def rematch(request: Call, match_id: str) -> Response[Match]:
    """Take a seat in the one next match."""
    actor = await _starter(request)
    await check_playable(request, match_id, actor.id)
    unwelcome = await gateway_of(request).invitations.screen_rematch(actor.id, match_id)
    return await _make(request, commands.Rematch(match_id, actor, unwelcome))


@post(
    "/matches/{match_id:str}/moves", status_code=200, security=SIGNED_IN, stores_kb=storage.MOVE_KB
)
async def make_move(request: Call, match_id: str, data: AnyMove) -> Response[Match]:
    """Answers once the move is stored. Sending the same move again changes nothing."""
    gateway, caller = gateway_of(request), await signed_in(request, racing=True)
    gateway.limiter.spend(limits.MOVES, caller.id)
    await check_playable(request, match_id, caller.id)
    sent_at_s = time.monotonic()
    move = commands.MakeMove(match_id, caller.id, msgspec.to_builtins(data))
    response = await relay(request, move)
    metrics.MOVE_SECONDS.observe(time.monotonic() - sent_at_s)
    return response


@get("/matches/{match_id:str}/record", security=ANYONE)
async def get_record(request: Call, match_id: str, key: Key = None) -> Response[Record]:
    """What `wordrace verify` checks. 409 while the seed is secret."""
    await check_readable(request, match_id, key)
    record = await named(request, commands.GetRecord(match_id))
    return as_download(record, f"wordrace-{match_id}.json")


@get("/matches/{match_id:str}/replay", security=ANYONE)
async def get_replay(
    request: Call, match_id: str, cursor: Cursor = None, key: Key = None
) -> Response[Replay]:
    """Every move and what it did, in pages. 409 while the seed is secret."""
    await check_readable(request, match_id, key)
    page = commands.GetReplay(match_id, checked_cursor(cursor))
    return as_json(await named(request, page, large=True))


@get("/matches/{match_id:str}/qr.svg", media_type="image/svg+xml", security=ANYONE)
async def get_qr_code(request: Call, match_id: str, key: Key = None) -> Response[bytes]:
    """A QR code of the match's link."""
    await check_readable(request, match_id, key)
    await gateway_of(request).ask(commands.GetVersion(match_id))
    return as_qr_code(request, f"/m/{match_id}")


HANDLERS = [
    create_match,
    quick_match,
    get_match,
    rematch,
    make_move,
    get_record,
    get_replay,
    get_qr_code,
]
