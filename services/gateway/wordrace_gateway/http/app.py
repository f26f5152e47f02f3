"""The ASGI application: Litestar for HTTP, and `handshake.py` for sockets."""

import contextlib
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any
from urllib.parse import unquote

import msgspec
from litestar import Litestar, Response, Router
from litestar.datastructures import State
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Server

from wordrace_shared.contracts.commands import Look
from wordrace_shared.contracts.errors import Refusal, unavailable
from wordrace_shared.wire.matches import Match

from ..clubs.access import Claim
from ..clubs.codes import code_in
from ..clubs.refusals import wrong_code
from ..context import Gateway
from ..limits import MAX_BODY_BYTES
from ..moderation.moderators import require_moderator
from ..site import site_routes
from . import socket_checks
from .callers import address_of, cookie_name, has_sound_host, note_address, origin_of, refund
from .handshake import admit
from .openapi import complete, components
from .prefix import without_prefix
from .problems import deny, problem_response
from .routes import (
    admin,
    club_members,
    club_tables,
    clubs,
    health,
    identity,
    matches,
    me,
    my_games,
    payments,
    previews,
    reports,
    rivals,
    seats,
    standings,
    tournament_files,
    tournaments,
)
from .routes.common import Call, screen, screen_page, signed_in
from .turnstile import Turnstile

_API_HEADERS = {"cache-control": "no-store", "x-content-type-options": "nosniff"}
_DESCRIPTION = "Races at word games. For a socket, add /ws to a match, tournament, club or /me."


def _goes_first(path: str) -> bool:
    return path.endswith("/moves") or path == "/healthz"


def make_app(gateway: Gateway) -> Callable[[Any, Any, Any], Awaitable[None]]:
    async def describe_match(match_id: str) -> Match | None:
        try:
            # A preview is for passing on, so it shows only what a stranger may see.
            grant = await gateway.access.match(match_id, Claim())
            look = Look(match_id, None)
            match = await (
                gateway.club_names.ask(grant.club_id, look) if grant else gateway.named(look)
            )
        except Refusal:
            return None
        return msgspec.convert(match, Match)

    async def name_club(request: Call, code: str) -> str:
        # A club's page can also be at its id, which is no guess at a code.
        if code_in(code) is None:
            raise wrong_code()
        return (await gateway.lookups.to_show(code, None, address_of(request))).name

    def refuse(request: Call, error: Exception) -> Response[bytes]:
        response = problem_response(request, error)
        if (response.status_code or 500) < 500:
            refund(gateway, request.scope)
        return response

    async def admit_moderator(request: Call) -> None:
        await require_moderator(gateway.database, (await signed_in(request)).id)

    groups = (
        *(identity, me, my_games, rivals, matches, seats, previews, standings, payments),
        *(clubs, club_members, club_tables, tournaments, tournament_files, reports, admin),
    )
    api = Router(
        "/api/v1",
        route_handlers=[handler for group in groups for handler in group.HANDLERS],
        guards=[screen],
        response_headers=_API_HEADERS,
    )
    pages = site_routes(describe_match, name_club, admit_moderator, gateway.public_url)
    site = Router("/", route_handlers=pages, guards=[screen_page])
    http = Litestar(
        [api, *health.HANDLERS, site],
        state=State({"gateway": gateway}),
        exception_handlers={Exception: refuse},
        request_max_body_size=MAX_BODY_BYTES,
        logging_config=None,
        openapi_config=OpenAPIConfig(
            title="Wordrace",
            version=version("wordrace"),
            description=_DESCRIPTION,
            servers=[Server(url=gateway.public_url.prefix or "/")],
            components=components(cookie_name(gateway.public_url)),
            use_handler_docstrings=True,
            operation_id_creator=lambda handler, *_: handler.handler_name,
            render_plugins=[JsonRenderPlugin()],
        ),
    )
    complete(http.openapi_schema)
    prefix, turnstile = unquote(gateway.public_url.prefix), Turnstile()

    async def app(scope: Any, receive: Any, send: Any) -> None:
        scope["path"] = without_prefix(scope["path"], prefix)
        note_address(gateway, scope)
        async with contextlib.AsyncExitStack() as held:
            try:
                if not _goes_first(scope["path"]):
                    await held.enter_async_context(turnstile.passing(origin_of(scope)))
            except Refusal as refusal:
                await deny(scope, send, refusal)
            else:
                await route(scope, receive, send)

    async def route(scope: Any, receive: Any, send: Any) -> None:
        if not gateway.started and scope["path"] != "/healthz":
            await deny(scope, send, unavailable("NATS"))
        elif scope["type"] == "websocket":
            await admit(gateway, scope, send)
        elif not has_sound_host(scope):
            await deny(scope, send, Refusal(400, "bad_request", "Send a valid Host header."))
        elif socket_checks.is_check(scope):
            await socket_checks.answer_check(gateway, scope, send)
        elif socket_checks.is_plain_get_of_socket(scope):
            await socket_checks.refuse_plain_get(scope, send)
        else:
            await http(scope, receive, send)

    return app
