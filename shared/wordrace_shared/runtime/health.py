"""`/healthz`, `/readyz` and `/metrics` for the services that have no web server."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from http import HTTPStatus

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from ..contracts.condition import Trouble
from .settings import Settings, SettingsError

MAX_REQUEST_BYTES = 8192
REQUEST_S = 5

Check = Callable[[], Awaitable[bool]]
Troubles = Callable[[], Sequence[Trouble]]


async def _answer(path: bytes, ready: Check, troubles: Troubles) -> tuple[HTTPStatus, str, bytes]:
    if path == b"/metrics":
        return HTTPStatus.OK, CONTENT_TYPE_LATEST, generate_latest()
    if path not in (b"/healthz", b"/readyz"):
        status = HTTPStatus.NOT_FOUND
    elif path == b"/healthz" or await ready():
        status = HTTPStatus.OK
    else:
        status = HTTPStatus.SERVICE_UNAVAILABLE
    codes = [trouble.code for trouble in troubles()] if path == b"/readyz" else []
    return status, "text/plain", "\n".join([status.phrase, *codes]).encode()


@contextlib.asynccontextmanager
async def health_server(
    settings: Settings, ready: Check, troubles: Troubles = tuple
) -> AsyncIterator[None]:
    """It answers on the service's own loop, so that a stuck loop fails the liveness check.

    The body of `/readyz` is the status in words, and then a line with the code of each trouble.
    """

    async def respond(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        bad_request = (asyncio.IncompleteReadError, asyncio.LimitOverrunError, IndexError, OSError)
        with contextlib.closing(writer), contextlib.suppress(*bad_request):
            async with asyncio.timeout(REQUEST_S):
                target = (await reader.readuntil(b"\r\n\r\n")).split(b" ")[1]
                status, kind, body = await _answer(target.partition(b"?")[0], ready, troubles)
                head = (
                    f"HTTP/1.1 {status.value} {status.phrase}\r\nContent-Type: {kind}\r\n"
                    f"Content-Length: {len(body)}\r\nConnection: close\r\n\r\n"
                )
                writer.write(head.encode() + body)
                await writer.drain()

    if settings.health_port is None:
        yield
        return
    try:
        server = await asyncio.start_server(
            respond, settings.host, settings.health_port, limit=MAX_REQUEST_BYTES
        )
    except OSError as error:
        raise SettingsError(f"WORDRACE_HEALTH_PORT can't be used: {error}.") from None
    with contextlib.closing(server):
        yield
