"""Becoming a player, and staying the same one on another device."""

import segno
from litestar import Response, get, post

from wordrace_shared.contracts.dates import to_datetime
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.wire.players import (
    DeviceLink,
    GuestName,
    Me,
    NewPlayer,
    Registered,
    SignIn,
    SignInCode,
)

from ... import limits
from ...backend.peers import PlayerChanged
from ...players import accounts, names, tokens
from ...players.credentials import banned
from ..callers import address_of, bearer_token, identify
from .common import ANYONE, SIGNED_IN, Call, gateway_of, link_to
from .me import changer, cookie, me_of

LINK_LIFE_MS = 10 * 60 * 1000


@post("/players")
async def register(request: Call, data: NewPlayer | None = None) -> Response[Registered]:
    """A new player. A name that is taken gets a number, and a look-alike of one is refused."""
    gateway, data = gateway_of(request), data or NewPlayer()
    gateway.limiter.spend(limits.NEW_PLAYERS, address_of(request))
    wanted = None if data.name is None else names.checked(data.name)
    player_id, now_ms = new_id(), gateway.clock()
    token = await gateway.new_token(player_id)
    async with gateway.database.transaction() as db:
        name = await accounts.register(db, player_id, wanted, data.bot, now_ms)
        await accounts.add_credential(db, player_id, tokens.token_hash(token), now_ms)
    gateway.directory.remember(player_id, name)
    return Response(Registered(player_id, name, token, data.bot), cookies=[cookie(request, token)])


@get("/guest-name")
async def suggest_name(request: Call) -> GuestName:
    """A name to offer a newcomer. It is free now, and is not reserved."""
    async with gateway_of(request).database.connection() as db:
        return GuestName(await accounts.free_name(db))


@post("/sign-in", status_code=200, stores_kb=0)
async def sign_in(request: Call, data: SignIn) -> Response[Registered]:
    """Trade a link's code, or a recovery code, for a token of this device's own."""
    gateway = gateway_of(request)
    gateway.limiter.spend(limits.SIGN_INS, address_of(request))
    digest, now_ms = tokens.code_hash(tokens.code_in(data.code)), gateway.clock()
    former = await identify(gateway, request, racing=False) if data.replace else None
    async with gateway.database.transaction() as db:
        player = await accounts.redeem(db, digest, now_ms)
        if player["banned"]:
            raise banned()
        token = await gateway.new_token(player["id"])
        replaced = await accounts.end_credential(db, former.credential) if former else []
        ended = await accounts.add_credential(db, player["id"], tokens.token_hash(token), now_ms)
    if former:
        gateway.announce(PlayerChanged(former.id, ended=replaced))
    if ended:
        gateway.announce(PlayerChanged(player["id"], ended=ended))
    registered = Registered(player["id"], player["name"], token, player["bot"])
    return Response(registered, cookies=[cookie(request, token)])


@post("/sign-out", status_code=204, security=ANYONE, stores_kb=0)
async def sign_out(request: Call) -> Response[None]:
    """End the token that asks, and any unused link. It removes the cookie, even a dead one."""
    gateway = gateway_of(request)
    if caller := await identify(gateway, request, racing=False):
        async with gateway.database.transaction() as db:
            await accounts.set_link(db, caller.id, None, None)
            ended = await accounts.end_credential(db, caller.credential)
        gateway.announce(PlayerChanged(caller.id, ended=ended))
    return Response(None, cookies=[] if bearer_token(request) else [cookie(request, "")])


@post("/me/link", status_code=200, security=SIGNED_IN, stores_kb=0)
async def make_link(request: Call) -> DeviceLink:
    """A code that works once, for ten minutes, at /link#CODE. It replaces the one before."""
    gateway, caller = gateway_of(request), await changer(request)
    code, expires_ms = tokens.new_code(), gateway.clock() + LINK_LIFE_MS
    async with gateway.database.connection() as db:
        await accounts.set_link(db, caller.id, tokens.code_hash(code), expires_ms)
    # The QR code comes in this reply, since a route for its picture would put the code in a URL.
    url = link_to(request, f"/link#{code}")
    rows = ["".join(map(str, row)) for row in segno.make_qr(url, error="m").matrix]
    return DeviceLink(code, to_datetime(expires_ms), url, rows)


@post("/me/recovery-code", status_code=200, security=SIGNED_IN, stores_kb=0)
async def make_recovery_code(request: Call) -> SignInCode:
    """A code to keep. It is shown only now, and replaces the one before."""
    caller, code = await changer(request), tokens.new_code()
    async with gateway_of(request).database.connection() as db:
        await accounts.set_recovery_code(db, caller.id, tokens.code_hash(code))
    return SignInCode(code, None)


@post("/me/sign-out-others", status_code=200, security=SIGNED_IN, stores_kb=0)
async def sign_out_others(request: Call) -> Me:
    """End every token but the one that asks, and any unused link."""
    gateway, caller = gateway_of(request), await changer(request)
    async with gateway.database.transaction() as db:
        ended = await accounts.sign_out(db, caller.id, keep=caller.credential)
    gateway.announce(PlayerChanged(caller.id, ended=ended))
    return await me_of(gateway, caller.id)


HANDLERS = [
    register,
    suggest_name,
    sign_in,
    sign_out,
    make_link,
    make_recovery_code,
    sign_out_others,
]
