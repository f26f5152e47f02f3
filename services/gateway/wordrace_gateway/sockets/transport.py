"""WebSockets, by reaching inside uvicorn, whose version pyproject.toml bounds for that.

Through ASGI, each socket needs a task, and each frame a queue and an await. Here the ASGI call only
admits the socket. After that frames go straight to a callback, and output straight to the
transport. uvicorn still does the handshake, the parsing, the pings and the closing.
"""

import contextlib
import itertools
import socket
import struct
from collections.abc import Callable
from typing import Any, cast

from msgspec import Raw
from uvicorn.protocols.utils import ClientDisconnected
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame

from .. import metrics
from ..limits import MAX_FRAME_BYTES, MAX_UNREAD_BYTES

SCOPE_KEY = "wordrace.socket"

# Left alone, the kernel would hold megabytes for each peer that isn't reading.
_KERNEL_BUFFER_BYTES = 64 * 1024
_FINAL_TEXT = 0x81
_numbers = itertools.count()
_short_header = struct.Struct("!BB").pack
_medium_header = struct.Struct("!BBH").pack
_long_header = struct.Struct("!BBQ").pack


def framed(text: bytes | Raw) -> bytes:
    """A whole text frame. A server's frames have no mask, so one serves any number of peers."""
    size = len(text)
    if size < 126:
        return _short_header(_FINAL_TEXT, size) + text
    if size < 65536:
        return _medium_header(_FINAL_TEXT, 126, size) + text
    return _long_header(_FINAL_TEXT, 127, size) + text


class DirectSocket(WebSocketsSansIOProtocol):
    __slots__ = ("close_sent", "transport")  # For `write_to_all`.

    _on_message: Callable[[bytes], None] | None = None
    _on_closed: Callable[[], None] | None = None

    async def run_asgi(self) -> None:
        self.number = next(_numbers)
        cast(dict[str, Any], self.scope)[SCOPE_KEY] = self
        try:
            await self.app(self.scope, self.receive, self.send)
        except ClientDisconnected:
            pass
        except Exception:
            self.logger.exception("socket_failed")
            self.transport.abort()
        del self.scope, self.request, self.response

    async def accept(self) -> None:
        """Finish the handshake. Call `listen` next, with no await between."""
        await self.send({"type": "websocket.accept"})
        if self.transport.is_closing():
            raise ClientDisconnected
        self.transport.set_write_buffer_limits(high=MAX_UNREAD_BYTES)
        with contextlib.suppress(OSError):
            raw = self.transport.get_extra_info("socket")
            raw.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _KERNEL_BUFFER_BYTES)

    def listen(self, on_message: Callable[[bytes], None], on_closed: Callable[[], None]) -> None:
        self._on_message = on_message
        self._on_closed = on_closed

    def write(self, frames: bytes) -> None:
        transport = self.transport
        if not (self.close_sent or transport.is_closing()):
            transport.write(frames)

    def close(self, code: int, reason: str = "") -> None:
        if self.close_sent or self.transport.is_closing():
            return
        self.stop_keepalive()
        self.conn.send_close(code, reason)
        self.write(b"".join(self.conn.data_to_send()))
        self.close_sent = True
        self.close_timer = self.loop.call_later(self.close_timeout, self.transport.abort)

    def shutdown(self) -> None:
        if self.transport.is_closing():
            self.transport.abort()
        else:
            super().shutdown()

    def handle_cont(self, event: Frame) -> None:
        # Empty fragments add nothing to a message's size, so their number needs its own bound.
        if len(self.frames) > MAX_FRAME_BYTES:
            self.close(1009, "too many fragments")
        else:
            super().handle_cont(event)

    def handle_ping(self) -> None:
        self.write(b"".join(self.conn.data_to_send()))

    def send_receive_event_to_app(self) -> None:
        message = b"".join(self.frames)
        self.frames = []
        if self._on_message is not None and not self.close_sent:
            self._on_message(message)

    def pause_writing(self) -> None:
        """The peer is `MAX_UNREAD_BYTES` behind. It can reconnect for a snapshot."""
        metrics.SLOW_SOCKETS.inc()
        self.close_sent = True
        self.loop.call_soon(self.transport.abort)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        on_closed, self._on_message, self._on_closed = self._on_closed, None, None
        if on_closed is not None:
            on_closed()


def write_to_all(sockets: list[DirectSocket], frames: bytes) -> None:
    """Reads only slots: a method call would search each socket's dictionary, and miss the cache."""
    open_ends = [s.transport for s in sockets if not (s.close_sent or s.transport.is_closing())]
    for transport in open_ends:
        transport.write(frames)
