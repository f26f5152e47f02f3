"""Finding other players, hearing from them, and blocking them."""

from typing import Annotated

from litestar import Response, delete, get, post, put
from litestar.params import Parameter

from wordrace_shared.contracts.queries import GetRivals
from wordrace_shared.wire.inbox import BotList, Inbox, MarkRead, OnlineBot, RivalList
from wordrace_shared.wire.players import Player, PlayerList

from ... import limits
from ...backend.peers import MAX_BOTS
from ...players import search
from ...rivals import blocks
from ..callers import address_of
from .common import (
    ANYONE,
    SIGNED_IN,
    Call,
    as_json,
    checked_player,
    gateway_of,
    relay,
    signed_in,
    viewer_id,
)
from .readers import spender


@get("/players", security=ANYONE)
async def find_players(
    request: Call, name: Annotated[str, Parameter(max_length=200)]
) -> PlayerList:
    """Up to 20 players whose names begin like this, an exact match first."""
    gateway = gateway_of(request)
    gateway.limiter.spend(limits.SEARCHES, await viewer_id(request) or address_of(request))
    async with gateway.database.connection() as db:
        return PlayerList(await search.by_name(db, name))


@get("/bots")
async def get_online_bots(request: Call) -> BotList:
    """The bots that are waiting for a challenge from anyone, by name."""
    gateway = gateway_of(request)
    online = gateway.bots_online()
    found = await gateway.database.fetch(
        """SELECT id, name FROM players WHERE id = ANY($1) AND NOT (banned OR erased OR known_only)
           ORDER BY caseless_key LIMIT $2""",
        *(list(online), MAX_BOTS),
    )
    return BotList([OnlineBot(Player(id, name, bot=True), online[id]) for id, name in found])


@get("/me/rivals", security=SIGNED_IN)
async def get_rivals(request: Call) -> Response[RivalList]:
    """Those whom the caller has raced lately, with the record against each."""
    caller = await spender(request, limits.OWN_LISTS)
    async with gateway_of(request).database.connection() as db:
        blocked = await blocks.made_by(db, caller.id)
    return await relay(request, GetRivals(caller.id, blocked))


@get("/me/inbox", security=SIGNED_IN)
async def get_inbox(request: Call) -> Response[Inbox]:
    """Challenges, rematches, results and tournaments. Reading it marks nothing as read."""
    caller = await signed_in(request)
    return as_json((await gateway_of(request).inboxes.read(caller.id)).inbox)


@post("/me/inbox/read", status_code=200, security=SIGNED_IN, stores_kb=0)
async def mark_read(request: Call, data: MarkRead | None = None) -> Response[Inbox]:
    """Mark the items with these `ids` as read, or with no body all of them."""
    gateway, caller = gateway_of(request), await spender(request, limits.INBOX_MARKS)
    inbox = await gateway.inboxes.mark_read(caller.id, data.ids if data else None, gateway.clock())
    gateway.live_inboxes.announce(caller.id)
    return as_json(inbox)


@get("/me/blocks", security=SIGNED_IN)
async def get_blocks(request: Call) -> Response[PlayerList]:
    """Those whom the caller has blocked, latest first."""
    gateway, caller = gateway_of(request), await signed_in(request)
    found = await gateway.database.fetch(
        """SELECT id, bot FROM blocks JOIN players ON id = blocked_id WHERE player_id = $1
           ORDER BY blocked_ms DESC, id""",
        caller.id,
    )
    players = [dict(row) for row in found]
    await gateway.directory.fill(players)
    return as_json({"players": players})


@put("/me/blocks/{player_id:str}", status_code=204, security=SIGNED_IN)
async def block(request: Call, player_id: str) -> None:
    """Take no challenge from this player, and never meet them in a quick match."""
    gateway, caller = gateway_of(request), await spender(request, limits.BLOCKS)
    async with gateway.database.transaction() as db:
        await blocks.add(db, caller.id, checked_player(player_id), gateway.clock())
    gateway.live_inboxes.announce(caller.id)


@delete("/me/blocks/{player_id:str}", security=SIGNED_IN)
async def unblock(request: Call, player_id: str) -> None:
    """Lift a block, if there is one."""
    gateway, caller = gateway_of(request), await spender(request, limits.BLOCKS)
    async with gateway.database.connection() as db:
        await blocks.lift(db, caller.id, checked_player(player_id))
    gateway.live_inboxes.announce(caller.id)


HANDLERS = [
    find_players,
    get_online_bots,
    get_rivals,
    get_inbox,
    mark_read,
    get_blocks,
    block,
    unblock,
]
