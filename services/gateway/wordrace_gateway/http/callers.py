"""Who is asking: the credential, the address, and whether another site's page sent them."""

import re
from typing import Any, cast
from urllib.parse import urlsplit

from litestar.connection import ASGIConnection

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.runtime.public_url import PublicUrl

from ..context import Gateway
from ..limit_settings import address_key
from ..players.credentials import Caller, unauthorized
from . import proxy_faults

AnyConnection = ASGIConnection[Any, Any, Any, Any]

_ADDRESS, _ORIGIN = "wordrace.address", "wordrace.origin"
_CHARGED = "wordrace.charged"


def cookie_name(public_url: PublicUrl) -> str:
    """A site under a path is also sent the cookie of any site above it, so their names differ."""
    return "wordrace" + re.sub(r"\W", "_", public_url.prefix)


def note_address(gateway: Gateway, scope: Any) -> None:
    client = scope.get("client")
    address = address_key(client[0], gateway.exempt_networks) if client else ""
    scope[_ADDRESS], scope[_ORIGIN] = address, gateway.origin_of(address)


def address_of(connection: AnyConnection) -> str:
    return cast(dict[str, str], connection.scope)[_ADDRESS]


def origin_of(scope: Any) -> str:
    """What stands for the address outside this gateway."""
    return cast(str, scope[_ORIGIN])


def charge(gateway: Gateway, scope: Any, kb: float) -> None:
    """Counts what a request is about to store."""
    gateway.storage.spend(origin_of(scope), kb)
    scope[_CHARGED] = kb


def refund(gateway: Gateway, scope: Any) -> None:
    """For a request that has stored nothing after all."""
    if kb := scope.pop(_CHARGED, 0):
        gateway.storage.add(origin_of(scope), -kb)


def bearer_token(connection: AnyConnection) -> str | None:
    """Other schemes are left to a proxy that guards the whole site."""
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


async def identify(gateway: Gateway, connection: AnyConnection, *, racing: bool) -> Caller | None:
    """A bad token is refused. A bad cookie counts as none, since a page cannot remove it."""
    bearer = bearer_token(connection)
    token = (
        connection.cookies.get(cookie_name(gateway.public_url), "") if bearer is None else bearer
    )
    caller = await gateway.credentials.holder(token, racing=racing)
    if caller is None and bearer is not None:
        raise unauthorized()
    return caller


def check_origin(connection: AnyConnection, public_url: PublicUrl) -> None:
    """Browsers say which page is asking, and attach the cookie whichever it is."""
    origin = connection.headers.get("origin")
    from_elsewhere = connection.headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if origin is None:
        ours = not from_elsewhere
    elif public_url.origin and origin.lower() == public_url.origin:
        ours = True
    else:
        scheme, _, host = origin.lower().partition("://")
        downgraded = scheme != "https" and is_secure(connection)
        ours = not downgraded and host == connection.headers.get("host", "?").lower()
    if not ours:
        if origin and not from_elsewhere:
            proxy_faults.origin_refused(origin, connection.headers.get("host", ""), str(public_url))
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
