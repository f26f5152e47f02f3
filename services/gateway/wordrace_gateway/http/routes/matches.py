"""Making, joining, playing and reading matches."""

import asyncio
import io
import re
import time
from typing import Annotated, Any

import msgspec
import segno
from litestar import Response, get, post
from litestar.params import Parameter

from wordrace_shared.contracts import commands, queries
from wordrace_shared.contracts.commands import Actor, Command
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.events import Skill
from wordrace_shared.contracts.games import check_game
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.wire.matches import Match, NewMatch, QuickMatch
from wordrace_shared.wire.moves import Move
from wordrace_shared.wire.records import Record, Replay
from wordrace_shared.wire.suit_spell import Readout

from ... import limits, metrics
from ...context import Gateway
from ...sockets.room import is_queued
from .common import (
    ANYONE,
    SIGNED_IN,
    Call,
    Cursor,
    as_download,
    as_json,
    checked_cursor,
    checked_match,
    gateway_of,
    signed_in,
    viewer_id,
)

_COUNT_TIMEOUT_S = 1.0
_CARDS = re.compile(r"([0-9]{1,2}(,[0-9]{1,2}){0,15})?")


async def _relay(request: Call, command: Command) -> Response[Any]:
    gateway = gateway_of(request)
    return as_json(await gateway.named(await gateway.ask(command)))


async def _starter(request: Call) -> Actor:
    """The caller, who is about to make a match."""
    caller = await signed_in(request)
    gateway_of(request).limiter.spend(limits.NEW_MATCHES, caller.id)
    return Actor(caller.id, caller.bot)


async def _check_open_matches(gateway: Gateway, player_id: str) -> None:
    most = limits.MAX_OPEN_MATCHES
    try:
        async with asyncio.timeout(_COUNT_TIMEOUT_S):
            count = int(await gateway.query(queries.CountOpenMatches(player_id, most)))
    except (Refusal, TimeoutError):
        return  # Playing doesn't wait for the leaderboard service. The rate limit still holds.
    if count >= most:
        detail = f"You have {most} matches open. Finish or withdraw one first."
        raise Refusal(429, "too_many_matches", detail)


@post("/matches", security=SIGNED_IN)
async def create_match(request: Call, data: NewMatch) -> Response[Match]:
    """The creator has seat 0. Asking for a Daily again gives the same match."""
    gateway, actor = gateway_of(request), await _starter(request)
    check_game(data.game, data.mode, data.level)
    if gateway.limiter.enabled and data.mode != "daily":
        await _check_open_matches(gateway, actor.id)
    return await _relay(request, commands.Create(new_id(), actor, data))


@post("/quick-match", status_code=200, security=SIGNED_IN)
async def quick_match(request: Call, data: QuickMatch) -> Response[Match]:
    """A rated match, waiting until a rival is found. Keep its socket open, or keep reading it."""
    gateway, actor = gateway_of(request), await _starter(request)
    level = check_game(data.game, "challenge", data.level)
    reply = await gateway.query(queries.GetSkill(actor.id, data.game, level))
    skill = msgspec.json.decode(reply, type=Skill)
    return await _relay(request, commands.Seek(actor, data.game, level, skill))


@get("/matches/{match_id:str}", security=ANYONE)
async def get_match(request: Call, match_id: str) -> Response[Match]:
    """The match as this caller may see it."""
    gateway = gateway_of(request)
    look = commands.Look(checked_match(match_id), await viewer_id(request, racing=True))
    match = await gateway.named(await gateway.ask(look))
    if is_queued(match) and match["you"] is not None:
        gateway.tell(commands.Presence(match_id, here=True))
    return as_json(match)


@post("/matches/{match_id:str}/join", status_code=200, security=SIGNED_IN)
async def join_match(request: Call, match_id: str) -> Response[Match]:
    """Take the next seat. Joining again changes nothing."""
    caller = await signed_in(request)
    actor = Actor(caller.id, caller.bot)
    return await _relay(request, commands.Join(checked_match(match_id), actor))


@post("/matches/{match_id:str}/start", status_code=200, security=SIGNED_IN)
async def start_match(request: Call, match_id: str) -> Response[Match]:
    """The creator starts a live race that has seats to spare."""
    caller = await signed_in(request, racing=True)
    return await _relay(request, commands.Start(checked_match(match_id), caller.id))


@post("/matches/{match_id:str}/withdraw", status_code=200, security=SIGNED_IN)
async def withdraw_match(request: Call, match_id: str) -> Response[Match]:
    """The creator calls off a match that is waiting. This is how to leave a quick match."""
    caller = await signed_in(request, racing=True)
    return await _relay(request, commands.Withdraw(checked_match(match_id), caller.id))


@post("/matches/{match_id:str}/rematch", status_code=200, security=SIGNED_IN)
async def rematch(request: Call, match_id: str) -> Response[Match]:
    """Take a seat in the one next match."""
    actor = await _starter(request)
    return await _relay(request, commands.Rematch(checked_match(match_id), actor))


@post("/matches/{match_id:str}/moves", status_code=200, security=SIGNED_IN)
async def make_move(request: Call, match_id: str, data: Move) -> Response[Match]:
    """Answers once the move is stored. Sending the same move again changes nothing."""
    gateway, caller = gateway_of(request), await signed_in(request, racing=True)
    gateway.limiter.spend(limits.MOVES, caller.id)
    sent_at_s = time.monotonic()
    match = await gateway.ask(commands.MakeMove(checked_match(match_id), caller.id, data))
    metrics.MOVE_SECONDS.observe(time.monotonic() - sent_at_s)
    return as_json(await gateway.named(match))


@get("/matches/{match_id:str}/preview", security=SIGNED_IN)
async def preview(
    request: Call, match_id: str, cards: Annotated[str, Parameter(description="Such as 2,0,5.")]
) -> Response[Readout]:
    """What these cards would score. It spends nothing."""
    gateway, caller = gateway_of(request), await signed_in(request, racing=True)
    gateway.limiter.spend(limits.PREVIEWS, caller.id)
    if not _CARDS.fullmatch(cards):
        raise Refusal(400, "bad_request", "Give `cards` as positions in the deal, such as 2,0,5.")
    picked = tuple(int(card) for card in cards.split(",") if card)
    return as_json(await gateway.ask(commands.Preview(checked_match(match_id), caller.id, picked)))


@get("/matches/{match_id:str}/record")
async def get_record(request: Call, match_id: str) -> Response[Record]:
    """What `wordrace verify` checks. 409 while the seed is secret."""
    gateway = gateway_of(request)
    record = await gateway.named(await gateway.ask(commands.GetRecord(checked_match(match_id))))
    return as_download(record, f"wordrace-{match_id}.json")


@get("/matches/{match_id:str}/replay")
async def get_replay(request: Call, match_id: str, cursor: Cursor = None) -> Response[Replay]:
    """Every move and what it did, in pages. 409 while the seed is secret."""
    command = commands.GetReplay(checked_match(match_id), checked_cursor(cursor))
    return await _relay(request, command)


@get("/matches/{match_id:str}/qr.svg", media_type="image/svg+xml")
async def get_qr_code(request: Call, match_id: str) -> Response[bytes]:
    """A QR code of the match's link."""
    gateway = gateway_of(request)
    await gateway.ask(commands.GetVersion(checked_match(match_id)))
    host = request.headers.get("host", "")[:260]
    site = gateway.settings.public_url.rstrip("/") or f"{request.scope['scheme']}://{host}"
    image = io.BytesIO()
    code = segno.make_qr(f"{site}/m/{match_id}", error="m")
    code.save(image, kind="svg", scale=8, light="#fff")
    return Response(image.getvalue())


HANDLERS = [
    create_match,
    quick_match,
    get_match,
    join_match,
    start_match,
    withdraw_match,
    rematch,
    make_move,
    preview,
    get_record,
    get_replay,
    get_qr_code,
]
