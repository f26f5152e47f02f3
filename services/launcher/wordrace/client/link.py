"""One socket, opened again whenever it is lost."""

import asyncio
import contextlib
from collections.abc import Callable

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from wordrace_shared.wire.frames import Error, Ping, Pong

from .blocked import blame_proxy
from .errors import WORTH_RETRYING, WordraceError, error_for, error_in, no_answer
from .frames import Dialect
from .patience import Patience

# A server that has gone silent is noticed within twice this.
PING_S = 5
OPEN_S = 10
MAX_FRAME_BYTES = 16 * 1024 * 1024


class Link:
    """`socket` is None until a socket has had its opening frame, and again once it is lost.

    `hear` is called with each frame, and with None when a socket is lost.
    """

    def __init__(
        self, url: str, headers: dict[str, str], dialect: Dialect, hear: Callable[[object], None]
    ) -> None:
        self._url = url
        self._headers = headers
        self._dialect = dialect
        self._hear = hear
        self._worked = False
        self.socket: ClientConnection | None = None

    async def keep_open(self, patience_s: float) -> None:
        """Ends only by raising: at a refusal, or after `patience_s` with no working socket."""
        try:
            await self._keep_trying(patience_s)
        except WordraceError as error:
            if blocked := await blame_proxy(error, self._url, self._headers):
                raise blocked from error
            raise

    async def _keep_trying(self, patience_s: float) -> None:
        patience = Patience(patience_s)
        while True:
            self._worked = False
            try:
                await self._listen(min(OPEN_S, patience.left_s))
            except WordraceError as error:
                if error.code not in WORTH_RETRYING:
                    raise
                self.drop()
                if self._worked:
                    patience = Patience(patience_s)
                await patience.pause(error)

    def drop(self) -> None:
        """Give up this socket, and every answer that is still to come on it."""
        if self.socket:
            self.socket.transport.abort()
            self.socket = None
            self._hear(None)

    async def send(self, socket: ClientConnection, data: bytes) -> None:
        with contextlib.suppress(ConnectionClosed):  # `keep_open` finds that out too.
            await socket.send(data, text=True)

    async def _listen(self, open_s: float) -> None:
        try:
            async with (
                asyncio.timeout(open_s) as opening,
                connect(
                    self._url,
                    additional_headers=self._headers,
                    compression=None,
                    open_timeout=None,
                    ping_interval=PING_S,
                    ping_timeout=PING_S,
                    close_timeout=1,
                    max_size=MAX_FRAME_BYTES,
                ) as socket,
            ):
                if self._dialect.opening is Pong:
                    await self.send(socket, msgspec.json.encode(Ping()))
                while not isinstance(frame := await self._next(socket), self._dialect.opening):
                    pass
                opening.reschedule(None)
                self.socket, self._worked = socket, True
                while self.socket is socket:
                    if frame:
                        self._hear(frame)
                    frame = await self._next(socket)
        except InvalidStatus as error:
            raise error_in(error.response.status_code, bytes(error.response.body)) from None
        except (WebSocketException, OSError, EOFError) as error:
            raise no_answer(error) from error
        raise no_answer(TimeoutError())

    async def _next(self, socket: ClientConnection) -> object | None:
        frame = self._dialect.read(await socket.recv(decode=False))
        if isinstance(frame, Error) and frame.n is None:
            raise error_for(frame.code, frame.detail)  # It is about the socket, which closes next.
        return frame
