"""The caller's own player."""

import asyncio
from typing import Any
from urllib.parse import urlencode

from litestar import Response, delete, get, patch, put
from litestar.datastructures import Cookie

from wordrace_shared.contracts import queries
from wordrace_shared.contracts.dates import to_datetime
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.wire.players import Inviters, Me, Preferences, Rename, Session

from ... import limits
from ...backend.peers import ClubChanged, PlayerChanged
from ...clubs import members
from ...clubs.export import kept_about
from ...context import Gateway
from ...moderation import personal
from ...players import accounts, hiding, names, pro, tokens
from ...players.credentials import Caller
from ...rivals import blocks, inbox
from ..callers import bearer_token, cookie_name, identify, is_secure
from .common import (
    ANYONE,
    SIGNED_IN,
    Call,
    as_download,
    gateway_of,
    signed_in,
)
from .standings import profile_of

# The longest that browsers allow. Each visit starts it again.
_COOKIE_LIFE_S = 400 * 24 * 3600
_MAX_EXPORT_PAGES = 1000


def cookie(request: Call, token: str) -> Cookie:
    """An empty token removes the cookie."""
    public_url = gateway_of(request).public_url
    # A GET has no Origin, and a proxy that isn't trusted hides its TLS.
    site = request.headers.get("origin") or public_url.origin
    return Cookie(
        key=cookie_name(public_url),
        value=token,
        path=public_url.prefix or "/",
        max_age=_COOKIE_LIFE_S if token else 0,
        httponly=True,
        samesite="lax",
        secure=is_secure(request) or site.lower().startswith("https://"),
    )


async def changer(request: Call, *, even_banned: bool = False) -> Caller:
    caller = await signed_in(request, even_banned=even_banned)
    gateway_of(request).limiter.spend(limits.ACCOUNT_CHANGES, caller.id)
    return caller


def _challenges_from(known_only: bool) -> Inviters:
    return "known" if known_only else "anyone"


async def me_of(gateway: Gateway, player_id: str) -> Me:
    async with gateway.database.connection() as db:
        player = await accounts.describe(db, player_id)
    link, pro_url = gateway.settings.stripe_payment_link, None
    if gateway.sells_pro and not player["pro"]:
        pro_url = (
            link + ("&" if "?" in link else "?") + urlencode({"client_reference_id": player_id})
        )
    return Me(
        id=player_id,
        name=player["name"],
        bot=player["bot"],
        pro=player["pro"],
        pro_url=pro_url,
        has_recovery_code=player["has_recovery_code"],
        devices=len(player["devices"]),
        challenges_from=_challenges_from(player["known_only"]),
        moderator=player["moderator"],
        name_locked=player["name_locked"],
    )


@get("/me", security=SIGNED_IN)
async def get_me(request: Call) -> Me:
    """The caller's player."""
    return await me_of(gateway_of(request), (await signed_in(request)).id)


@get("/session", security=ANYONE)
async def get_session(request: Call, renew: bool = True) -> Response[Session]:
    """Like /me, but a stranger is no error. It renews the cookie, unless `renew` is false."""
    gateway = gateway_of(request)
    caller = await identify(gateway, request, racing=False)
    token = request.cookies.get(cookie_name(gateway.public_url), "")
    if caller is None:
        return Response(Session(None, signed_out=tokens.is_token(token)))
    try:
        if caller.banned:
            async with gateway.database.connection() as db:
                reason = (await accounts.describe(db, caller.id))["ban_reason"]
            return Response(Session(None, banned=True, ban_reason=reason))
        me = await me_of(gateway, caller.id)
    except Refusal as refusal:
        if refusal.code != "unknown_player":
            raise
        # The player was erased a moment ago, and this gateway has yet to hear of it.
        return Response(Session(None, signed_out=True))
    renewed = [cookie(request, token)] if renew and not bearer_token(request) else []
    return Response(Session(me), cookies=renewed)


@patch("/me", security=SIGNED_IN)
async def rename(request: Call, data: Rename) -> Me:
    """Take another name. It shows everywhere, in past matches too."""
    gateway, caller = gateway_of(request), await changer(request)
    name = names.checked(data.name)
    async with gateway.database.transaction() as db:
        await accounts.choose_name(db, caller.id, name)
    gateway.announce(PlayerChanged(caller.id, renamed=True))
    return await me_of(gateway, caller.id)


@put("/me/preferences", security=SIGNED_IN)
async def set_preferences(request: Call, data: Preferences) -> Me:
    """With `known`, only past rivals and clubmates can challenge the caller."""
    gateway, caller = gateway_of(request), await changer(request)
    async with gateway.database.connection() as db:
        await accounts.set_known_only(db, caller.id, data.challenges_from == "known")
    return await me_of(gateway, caller.id)


@delete("/me", security=SIGNED_IN, stores_kb=0)
async def erase(request: Call) -> Response[None]:
    """Erase the caller's player for good."""
    gateway, caller = gateway_of(request), await signed_in(request, even_banned=True)
    async with gateway.database.transaction() as db:
        ended = await accounts.erase(db, caller.id)
        await blocks.erase(db, caller.id)
        await inbox.erase(db, caller.id)
        await personal.erase(db, caller.id)
        club_ids = await members.erase(db, caller.id, gateway.clock())
    gateway.announce(PlayerChanged(caller.id, renamed=True, ended=ended))
    for club_id in club_ids:
        gateway.announce_club(ClubChanged(club_id, renamed=caller.id))
    await asyncio.gather(
        hiding.try_to_log(gateway.database, gateway.services, caller.id),
        gateway.outbox.flush(caller.id),
    )
    return Response(None, cookies=[] if bearer_token(request) else [cookie(request, "")])


@get("/me/export", security=SIGNED_IN)
async def export(request: Call) -> Response[dict[str, Any]]:
    """All that is kept about the caller. Each match's moves are in its record."""
    gateway, caller = gateway_of(request), await changer(request, even_banned=True)
    async with gateway.database.connection() as db:
        player, periods = await accounts.describe(db, caller.id), await pro.periods(db, caller.id)
        sources, in_clubs = await pro.sources(db, caller.id), await kept_about(db, caller.id)
        blocked, read = await blocks.made_by(db, caller.id), await inbox.reads_of(db, caller.id)
        moderation = await personal.kept_about(db, caller.id)
    profile = await profile_of(gateway, caller.id, own=True, even_banned=True)
    matches, cursor = [], None
    for _ in range(_MAX_EXPORT_PAGES):
        query = queries.GetMatches(caller.id, True, "all", queries.MAX_PAGE_SIZE, cursor)
        page = await gateway.named(query)
        matches += page["matches"]
        if (cursor := page["next_cursor"]) is None:
            break
    facts = ("id", "name", "bot", "banned", "pro", "has_recovery_code")
    document = profile | {
        "format": 1,
        "exported_at": to_datetime(gateway.clock()),
        "player": {fact: player[fact] for fact in facts},
        "created_at": to_datetime(player["created_ms"]),
        "devices": [{"signed_in_at": to_datetime(at_ms)} for at_ms in player["devices"]],
        "pro_spells": [
            {
                "from": to_datetime(each.from_ms),
                "until": each.until_ms and to_datetime(each.until_ms),
                "source": source,
            }
            for each, source in zip(periods, sources, strict=False)
        ],
        **in_clubs,
        **moderation,
        "challenges_from": _challenges_from(player["known_only"]),
        "blocked": blocked,
        "inbox_read": read,
        "matches": matches,
        "next_cursor": cursor,
    }
    return as_download(document, f"wordrace-{caller.id}.json")


HANDLERS = [get_me, get_session, rename, set_preferences, erase, export]
