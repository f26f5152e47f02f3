"""uvicorn, set up for many small sockets."""

import asyncio
import contextlib
import resource
import socket
from collections.abc import Callable, Iterator
from typing import Any

import uvicorn
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from wordrace_shared.runtime.settings import Settings, SettingsError

from ..limit_settings import networks
from ..limits import MAX_FRAME_BYTES, MAX_SOCKETS
from ..sockets.transport import DirectSocket
from . import proxy_faults
from .doorway import Doorway
from .heads import Pacer, TimedHttp

_BACKLOG = 4096
_PING_PERIOD_S = 20
_SHUTDOWN_GRACE_S = 5
# Longer than clients and proxies keep an idle connection, so that they are the ones to close it.
_KEEP_ALIVE_S = 125
_FORWARDED = {b"x-forwarded-for", b"x-forwarded-proto", b"x-real-ip", b"forwarded"}


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, listener: socket.socket) -> None:
        super().__init__(config)
        self._listener = listener

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup([])
        pacer = Pacer()
        self._doorway = Doorway(
            self._listener, lambda: TimedHttp(self.config, self.server_state, pacer)
        )

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self._doorway.close()
        await super().shutdown()

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # The process has its own handlers, which set `stop`.


def listen(settings: Settings) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(
            settings.host, settings.port, type=socket.SOCK_STREAM
        )[0]
        both = settings.host == "::" and socket.has_dualstack_ipv6()
        return socket.create_server(address, family=family, backlog=_BACKLOG, dualstack_ipv6=both)
    except OSError as error:
        raise SettingsError(
            f"Cannot listen on {settings.host} port {settings.port}: {error.strerror}. "
            "Set WORDRACE_HOST or WORDRACE_PORT."
        ) from None


def trusted_proxies(settings: Settings) -> list[str]:
    return list(map(str, networks(settings.trusted_proxies, "WORDRACE_TRUSTED_PROXIES")))


def _behind(proxies: list[str], app: Callable[..., Any]) -> Callable[..., Any]:
    """Believes the forwarded headers of these proxies, and tells the host of any other's."""
    believing = ProxyHeadersMiddleware(app, proxies)

    async def checking(scope: Any, receive: Any, send: Any) -> None:
        peer = scope["client"][0] if scope.get("client") else ""
        if peer in believing.trusted_hosts:
            await believing(scope, receive, send)
            return
        if any(name in _FORWARDED for name, _ in scope["headers"]):
            proxy_faults.untrusted_proxy(peer)
        await app(scope, receive, send)

    return checking


def _allow_many_files() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * MAX_SOCKETS if hard == resource.RLIM_INFINITY else min(hard, 2 * MAX_SOCKETS)
    if 0 < soft < wanted:
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


async def serve(
    app: Callable[..., Any], listener: socket.socket, proxies: list[str], stop: asyncio.Event
) -> None:
    """On `stop`: takes no more connections, closes sockets with 1012, and finishes requests."""
    _allow_many_files()
    config = uvicorn.Config(
        _behind(proxies, app),
        interface="asgi3",
        lifespan="off",
        # Unlike httptools, h11 bounds the size of a request's head.
        http="h11",
        ws=DirectSocket,
        ws_max_size=MAX_FRAME_BYTES,
        ws_per_message_deflate=False,
        ws_ping_interval=_PING_PERIOD_S,
        ws_ping_timeout=_PING_PERIOD_S,
        proxy_headers=False,
        timeout_keep_alive=_KEEP_ALIVE_S,
        timeout_graceful_shutdown=_SHUTDOWN_GRACE_S,
        server_header=False,
        access_log=False,
        log_config=None,
        log_level="warning",
    )
    server = _Server(config, listener)
    stopping = asyncio.ensure_future(stop.wait())
    stopping.add_done_callback(lambda _: setattr(server, "should_exit", True))
    try:
        await server.serve([])
    finally:
        stopping.cancel()
