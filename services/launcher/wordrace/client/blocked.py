"""Tells a proxy that drops WebSockets from a server that is down or says no."""

import asyncio

import httpx
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus, WebSocketException

from .errors import Unavailable, WordraceError, problem_in

STEP_S = 2
# A proxy's own answers, and its silence, come to these. Any other code is the gateway's word.
_SUSPICIOUS = ("unavailable", "bad_reply", "upgrade_required")


async def blame_proxy(
    error: WordraceError, socket_url: str, headers: dict[str, str]
) -> Unavailable | None:
    """The error to raise instead, if a proxy is why this socket won't open.

    A server that has just come back also answers HTTP after a socket has failed. So the proxy is
    blamed only if one more handshake fails between two answers that it would be accepted.
    """
    if error.code not in _SUSPICIOUS:
        return None
    check = _check_url(socket_url)
    async with httpx.AsyncClient(headers=headers) as http:
        if not await _would_be_accepted(http, check):
            return None
        mishap = await _try_handshake(socket_url, headers)
        # `blocked` has the gateway log it for the host.
        if not mishap or not await _would_be_accepted(http, check.copy_add_param("blocked", 1)):
            return None
    return Unavailable(
        "websockets_blocked",
        f"The server answers HTTP, but a proxy is dropping WebSockets: {mishap}. "
        "Its host must have the proxy pass the Upgrade and Connection headers on.",
    )


def _check_url(socket_url: str) -> httpx.URL:
    url = httpx.URL("http" + socket_url.removeprefix("ws"))
    site, _, route = url.path.removesuffix("/ws").rpartition("/api/v1/")
    return url.copy_with(path=f"{site}/api/v1/socket-check/{route}")


async def _would_be_accepted(http: httpx.AsyncClient, check: httpx.URL) -> bool:
    try:
        async with asyncio.timeout(STEP_S):
            return (await http.post(check)).status_code == httpx.codes.NO_CONTENT
    except (httpx.RequestError, TimeoutError):
        return False


async def _try_handshake(socket_url: str, headers: dict[str, str]) -> str | None:
    """What went wrong, if it is something that a proxy does."""
    try:
        async with connect(
            socket_url, additional_headers=headers, open_timeout=STEP_S, close_timeout=1
        ):
            return None
    except InvalidStatus as error:
        status, problem = error.response.status_code, problem_in(bytes(error.response.body))
        if problem is None:
            limited = status == httpx.codes.TOO_MANY_REQUESTS
            return None if limited else f"the handshake was answered with {status}"
        stripped = problem.code == "upgrade_required"
        return "the handshake arrived as a plain GET" if stripped else None
    except (WebSocketException, OSError, EOFError):
        return "the handshake got no answer"
