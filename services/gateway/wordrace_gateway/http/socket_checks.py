"""Plain HTTP requests about sockets, by which a proxy that drops WebSockets is found out.

A browser is never told why a handshake failed. So a client whose socket won't open asks here how
the gateway would have answered. If it would have said yes, the fault lies between the two.
"""

from collections.abc import Callable
from typing import Any

from litestar.connection import ASGIConnection

from wordrace_shared.contracts.errors import Refusal

from ..context import Gateway
from . import proxy_faults
from .handshake import consider, is_socket_path
from .problems import deny

# What follows is a socket's path less its /ws, which a proxy's rule for sockets might match.
_CHECK = "/api/v1/socket-check/"


def is_check(scope: Any) -> bool:
    return bool(scope["method"] == "POST" and scope["path"].startswith(_CHECK))


async def answer_check(gateway: Gateway, scope: Any, send: Callable[[Any], Any]) -> None:
    connection = ASGIConnection[Any, Any, Any, Any](scope)
    try:
        await consider(gateway, connection, f"/api/v1/{scope['path'].removeprefix(_CHECK)}/ws")
    except Refusal as refusal:
        await deny(scope, send, refusal)
        return
    if connection.query_params.get("blocked") == "1":
        proxy_faults.sockets_blocked(gateway.open_sockets.total)
    await send({"type": "http.response.start", "status": 204, "headers": []})
    await send({"type": "http.response.body", "body": b""})


def is_plain_get_of_socket(scope: Any) -> bool:
    return bool(scope["method"] == "GET" and is_socket_path(scope["path"]))


async def refuse_plain_get(scope: Any, send: Callable[[Any], Any]) -> None:
    # A proxy drops the headers that are for one hop, and leaves the rest of the handshake.
    if any(name == b"sec-websocket-key" for name, _ in scope["headers"]):
        proxy_faults.upgrade_stripped()
    detail = "Open this as a WebSocket. If you did, a proxy has dropped the Upgrade header."
    await deny(scope, send, Refusal(426, "upgrade_required", detail))
