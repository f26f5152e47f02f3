"""Tells the host what the proxy in front is doing wrong, and how to cure it.

Anyone can send a request that looks like one of these faults, so each is logged seldom.
"""

import time

import structlog

# A host who is mending the proxy wants to see whether sockets still fail.
_SOCKETS_GAP_S = 600
# Once would not do: a stranger's request could use up the only warning.
_SETTINGS_GAP_S = 3600
_MAX_QUOTED_CHARS = 100
_PASS_SOCKETS = (
    "Have the proxy pass WebSockets on. For nginx, that is `proxy_http_version 1.1;`, "
    "`proxy_set_header Upgrade $http_upgrade;` and `proxy_set_header Connection upgrade;`."
)

log = structlog.get_logger()
_quiet_until_s: dict[str, float] = {}


def upgrade_stripped() -> None:
    cause = "A WebSocket arrived as a plain GET: a proxy dropped its Upgrade or Connection header."
    _warn("websocket_upgrade_stripped", _SOCKETS_GAP_S, cause=cause, advice=_PASS_SOCKETS)


def sockets_blocked(open_sockets: int) -> None:
    cause = (
        "A client says that its WebSockets never open, though its HTTP requests arrive. A proxy "
        "drops them: yours, or if other players' sockets are open, one on that client's network."
    )
    _warn(
        "websockets_blocked",
        _SOCKETS_GAP_S,
        cause=cause,
        advice=_PASS_SOCKETS,
        open_sockets=open_sockets,
    )


def origin_refused(origin: str, host: str, public_url: str) -> None:
    _warn(
        "origin_refused",
        _SETTINGS_GAP_S,
        cause="A page was refused, as its Origin is neither the Host nor WORDRACE_PUBLIC_URL.",
        advice=(
            "If that origin is your site, a proxy is rewriting the Host header. Set "
            "WORDRACE_PUBLIC_URL to the address that players use, or have the proxy keep Host."
        ),
        origin=origin[:_MAX_QUOTED_CHARS],
        host=host[:_MAX_QUOTED_CHARS],
        public_url=public_url,
    )


def untrusted_proxy(address: str) -> None:
    _warn(
        "forwarded_address_ignored",
        _SETTINGS_GAP_S,
        cause="Forwarded headers came from an address that isn't in WORDRACE_TRUSTED_PROXIES.",
        advice="If that is your proxy, add it there, or all players share one address's limits.",
        proxy=address,
    )


def _warn(event: str, gap_s: float, **fields: object) -> None:
    now_s = time.monotonic()
    if now_s >= _quiet_until_s.get(event, now_s):
        _quiet_until_s[event] = now_s + gap_s
        log.warning(event, **fields)
