"""The ASGI application: Litestar for HTTP, and `handshake.py` for sockets."""

from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any

import msgspec
from litestar import Litestar, Router
from litestar.datastructures import State
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin

from wordrace_shared.contracts.commands import Look
from wordrace_shared.contracts.errors import Refusal, unavailable
from wordrace_shared.wire.matches import Match

from ..context import Gateway
from ..limits import MAX_BODY_BYTES
from ..site import site_routes
from .callers import has_sound_host
from .handshake import admit
from .openapi import COMPONENTS, complete
from .problems import deny, problem_response
from .routes import health, identity, matches, me, payments, previews, standings
from .routes.common import screen, screen_page

_API_HEADERS = {"cache-control": "no-store", "x-content-type-options": "nosniff"}
_DESCRIPTION = "Races at word games. A match's WebSocket is at /api/v1/matches/{match_id}/ws."


def make_app(gateway: Gateway) -> Callable[[Any, Any, Any], Awaitable[None]]:
    async def describe_match(match_id: str) -> Match | None:
        try:
            match = await gateway.named(Look(match_id, None))
        except Refusal:
            return None
        return msgspec.convert(match, Match)

    groups = (identity, me, matches, previews, standings, payments)
    api = Router(
        "/api/v1",
        route_handlers=[handler for group in groups for handler in group.HANDLERS],
        guards=[screen],
        response_headers=_API_HEADERS,
    )
    pages = site_routes(describe_match, gateway.settings.public_url or None)
    site = Router("/", route_handlers=pages, guards=[screen_page])
    http = Litestar(
        [api, *health.HANDLERS, site],
        state=State({"gateway": gateway}),
        exception_handlers={Exception: problem_response},
        request_max_body_size=MAX_BODY_BYTES,
        logging_config=None,
        openapi_config=OpenAPIConfig(
            title="Wordrace",
            version=version("wordrace"),
            description=_DESCRIPTION,
            components=COMPONENTS,
            use_handler_docstrings=True,
            operation_id_creator=lambda handler, *_: handler.handler_name,
            render_plugins=[JsonRenderPlugin()],
        ),
    )
    complete(http.openapi_schema)

    async def app(scope: Any, receive: Any, send: Any) -> None:
        if not gateway.started and scope["path"] != "/healthz":
            await deny(scope, send, unavailable("NATS"))
        elif scope["type"] == "websocket":
            await admit(gateway, scope, send)
        elif not has_sound_host(scope):
            await deny(scope, send, Refusal(400, "bad_request", "Send a valid Host header."))
        else:
            await http(scope, receive, send)

    return app
