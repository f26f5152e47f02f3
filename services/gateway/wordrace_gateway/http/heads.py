"""Reads the heads of requests: within a time, and a few on each turn of the event loop."""

import asyncio
from collections import deque
from collections.abc import Callable

from uvicorn import Config
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.server import ServerState

from ..limits import MAX_HEAD_WAIT_S

MOST_IN_A_TURN = 4
_MOVE = b"/moves HTTP/"


class Pacer:
    """Each connection has one step waiting at most, which is what bounds the queue."""

    def __init__(self) -> None:
        self._waiting: deque[Callable[[], None]] = deque()
        self._done = 0

    def do(self, step: Callable[[], None]) -> None:
        if self._done >= MOST_IN_A_TURN:
            self._waiting.append(step)
            return
        if not self._done:
            asyncio.get_running_loop().call_soon(self._turn)
        self._done += 1
        step()

    def _turn(self) -> None:
        self._done = 0
        for _ in range(min(len(self._waiting), MOST_IN_A_TURN)):
            self.do(self._waiting.popleft())


class TimedHttp(H11Protocol):
    """uvicorn would wait for ever for a request's head. Here only a whole head stops its timer."""

    def __init__(self, config: Config, state: ServerState, pacer: Pacer) -> None:
        super().__init__(config, state, {})
        self._pacer, self._queued, self._unread = pacer, False, False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]  # As in uvicorn.
        super().connection_made(transport)
        self.timeout_keep_alive_task = self.loop.call_later(MAX_HEAD_WAIT_S, transport.close)

    def data_received(self, data: bytes) -> None:
        self.conn.receive_data(data)
        # More data doesn't wait, so that h11's bound on its buffer holds.
        if self._queued or _MOVE in data[:256]:
            self._unread = False
            self.handle_events()
        else:
            self._queued = self._unread = True
            self._pacer.do(self._read)

    def _read(self) -> None:
        unread, self._queued, self._unread = self._unread, False, False
        if unread and not self.transport.is_closing():
            self.handle_events()
