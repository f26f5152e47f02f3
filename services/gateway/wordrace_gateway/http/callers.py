"""Who is asking: the credential, the address, and whether another site's page sent them."""

from functools import cache
from typing import Any
from urllib.parse import urlsplit

import structlog
from litestar.connection import ASGIConnection

from wordrace_shared.contracts.errors import Refusal

from ..context import Gateway
from ..limits import address_key
from ..players.credentials import Caller, unauthorized

COOKIE = "wordrace"

AnyConnection = ASGIConnection[Any, Any, Any, Any]


def address_of(connection: AnyConnection) -> str:
    client = connection.scope.get("client")
    # uvicorn gives the port 0 to an address that it took from a trusted proxy's header.
    if client and client[1] and "x-forwarded-for" in connection.headers:
        _warn_once_of_a_proxy()
    return address_key(client[0]) if client else ""


@cache
def _warn_once_of_a_proxy() -> None:
    advice = "Behind a proxy, set WORDRACE_TRUSTED_PROXIES, or all players share one's limits."
    structlog.get_logger().warning("forwarded_address_ignored", advice=advice)


def bearer_token(connection: AnyConnection) -> str | None:
    """Other schemes are left to a proxy that guards the whole site."""
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


async def identify(gateway: Gateway, connection: AnyConnection, *, racing: bool) -> Caller | None:
    """A bad token is refused. A bad cookie counts as none, since a page cannot remove it."""
    bearer = bearer_token(connection)
    token = connection.cookies.get(COOKIE, "") if bearer is None else bearer
    caller = await gateway.credentials.holder(token, racing=racing)
    if caller is None and bearer is not None:
        raise unauthorized()
    return caller


def check_origin(connection: AnyConnection, public_url: str) -> None:
    """Browsers say which page is asking, and attach the cookie whichever it is."""
    origin = connection.headers.get("origin")
    if origin is None:
        ours = connection.headers.get("sec-fetch-site") not in ("cross-site", "same-site")
    elif public_url and origin.lower() == _origin_of(public_url):
        ours = True
    else:
        scheme, _, host = origin.lower().partition("://")
        downgraded = scheme != "https" and is_secure(connection)
        ours = not downgraded and host == connection.headers.get("host", "?").lower()
    if not ours:
        detail = "Use this site's own pages. Behind a proxy, its host must set WORDRACE_PUBLIC_URL."
        raise Refusal(403, "bad_origin", detail)


def has_sound_host(scope: Any) -> bool:
    """Litestar builds URLs from the Host header, and raises on one that it cannot parse."""
    try:
        for name, value in scope["headers"]:
            if name == b"host":
                _ = urlsplit(f"//{value.decode('ascii')}").port
    except ValueError:
        return False
    return True


def is_secure(connection: AnyConnection) -> bool:
    return connection.scope["scheme"] in ("https", "wss")


def _origin_of(url: str) -> str:
    parts = urlsplit(url.lower())
    return f"{parts.scheme}://{parts.netloc}"
