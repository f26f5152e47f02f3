"""What the routes share: the caller, the checks before a handler, and the form of a reply."""

import asyncio
import datetime as dt
import functools
import io
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, cast

import msgspec
import segno
from litestar import Request, Response
from litestar.exceptions import InternalServerException
from litestar.handlers import BaseRouteHandler
from litestar.openapi.spec import SecurityRequirement
from litestar.params import Parameter
from msgspec.structs import replace

from wordrace_shared.contracts import requests
from wordrace_shared.contracts.commands import Command
from wordrace_shared.contracts.errors import Refusal, unknown_match
from wordrace_shared.contracts.ids import is_id
from wordrace_shared.contracts.queries import MAX_PAGE_SIZE

from ... import limits
from ...clubs.spreadsheets import Cell, as_csv
from ...context import Gateway
from ...decoding import decode
from ...moderation.moderators import require_moderator
from ...players.accounts import unknown_player
from ...players.credentials import Caller, banned, unauthorized
from ...site import needs_look_up
from ...storage import WRITE_KB
from ..callers import (
    AnyConnection,
    address_of,
    bearer_token,
    charge,
    check_origin,
    identify,
    origin_of,
)

Call = Request[Any, Any, Any]
Limit = Annotated[int, Parameter(ge=1, le=MAX_PAGE_SIZE)]
Cursor = Annotated[
    str | None, Parameter(max_length=400, description="The page before's `next_cursor`.")
]
SIGNED_IN: list[SecurityRequirement] = [{"bearer": []}, {"cookie": []}]
ANYONE: list[SecurityRequirement] = [{}, *SIGNED_IN]
CSV = "text/csv"

_YEARS = range(1970, 3000)
_decoder_for = functools.cache(msgspec.json.Decoder)


def gateway_of(connection: AnyConnection) -> Gateway:
    gateway: Gateway = connection.app.state.gateway
    return gateway


async def screen(connection: AnyConnection, handler: BaseRouteHandler) -> None:
    """Runs before every API route. Litestar's own decoding would take "3" for 3."""
    request, gateway = cast(Call, connection), gateway_of(connection)
    gateway.limiter.spend(limits.REQUESTS, address_of(request))
    writes = request.method not in ("GET", "HEAD", "OPTIONS")
    if writes and bearer_token(request) is None:
        check_origin(request, gateway.public_url)
    if handler.opt.get("moderators_only"):
        await require_moderator(gateway.database, (await signed_in(request)).id)
    elif writes and (kb := handler.opt.get("stores_kb", WRITE_KB)):
        charge(gateway, request.scope, kb)
    if data := handler.parsed_fn_signature.parameters.get("data"):
        body = await body_of(request)
        if body or not data.has_default:
            decode(_decoder_for(data.annotation), body)


async def screen_page(connection: AnyConnection, _: BaseRouteHandler) -> None:
    """A page that costs nothing is not counted."""
    gateway = gateway_of(connection)
    if needs_look_up(connection.scope["path"], gateway.public_url):
        gateway.limiter.spend(limits.REQUESTS, address_of(connection))


async def body_of(request: Call) -> bytes:
    try:
        async with asyncio.timeout(limits.MAX_BODY_WAIT_S):
            return await request.body()
    except (TimeoutError, InternalServerException):  # Litestar's word for a client that hung up.
        raise Refusal(408, "slow_body", "The body did not all arrive. Send it again.") from None


async def signed_in(request: Call, *, racing: bool = False, even_banned: bool = False) -> Caller:
    caller = await identify(gateway_of(request), request, racing=racing)
    if caller is None:
        raise unauthorized()
    if caller.banned and not even_banned:
        raise banned()
    return caller


async def viewer_id(request: Call, *, racing: bool = False) -> str | None:
    """A banned player reads as a stranger does."""
    caller = await identify(gateway_of(request), request, racing=racing)
    return caller.id if caller and not caller.banned else None


def checked_match(match_id: str) -> str:
    if not is_id(match_id):
        raise unknown_match()
    return match_id


def checked_player(player_id: str) -> str:
    if not is_id(player_id):
        raise unknown_player()
    return player_id


def checked_cursor(cursor: str | None) -> str | None:
    if cursor and not (cursor.isascii() and cursor.isprintable()):
        raise Refusal(400, "bad_cursor", "Send `next_cursor` as it came, or none to start again.")
    return cursor or None


def checked_date(date: dt.date) -> dt.date:
    if date.year not in _YEARS:
        raise Refusal(400, "bad_date", f"Choose a year from {_YEARS[0]} to {_YEARS[-1]}.")
    return date


def stored(request: Call, kb: float) -> None:
    """The request has stored, or will cause to be stored, this much more than `stores_kb`."""
    gateway_of(request).storage.add(origin_of(request.scope), kb)


async def named(request: Call, to_send: requests.Request[Any], *, large: bool = False) -> Any:
    """Another service's reply, as plain JSON with its names filled in."""
    if isinstance(to_send, Command):
        to_send = replace(to_send, origin=origin_of(request.scope))
    return await gateway_of(request).named(to_send, large=large)


async def relay(request: Call, to_send: requests.Request[Any]) -> Response[Any]:
    """Answer with another service's reply to a command or a query."""
    return as_json(await named(request, to_send))


def as_json(document: object) -> Response[Any]:
    """A reply that is passed on. The handler's annotation gives its type to OpenAPI."""
    return Response(msgspec.json.encode(document))


def as_download(document: object, file_name: str) -> Response[Any]:
    return as_file(msgspec.json.encode(document), file_name)


def as_spreadsheet(
    heads: Sequence[str], lines: Iterable[Sequence[Cell]], title: str
) -> Response[bytes]:
    return as_file(as_csv(heads, lines), f"wordrace-{title}.csv")


def as_file(body: bytes, file_name: str) -> Response[bytes]:
    """The name goes into a header, so it must hold no user's text."""
    return Response(body, headers={"content-disposition": f'attachment; filename="{file_name}"'})


def link_to(request: Call, path: str) -> str:
    host = request.headers.get("host", "")[:260]
    site = str(gateway_of(request).public_url)
    return (site or f"{request.scope['scheme']}://{host}") + path


def as_qr_code(request: Call, path: str) -> Response[bytes]:
    image = io.BytesIO()
    segno.make_qr(link_to(request, path), error="m").save(image, kind="svg", scale=8, light="#fff")
    return Response(image.getvalue())
