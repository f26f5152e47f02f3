"""Accepts connections a few at a time. uvloop would take a crowd's at once, while moves wait."""

import asyncio
import contextlib
import socket
from collections.abc import Callable

from wordrace_shared.runtime.tasks import Tasks
from wordrace_shared.runtime.trouble_log import CrowdLog

MOST_IN_A_TURN = 4
RETRY_S = 0.5


class Doorway:
    def __init__(self, listener: socket.socket, protocol: Callable[[], asyncio.Protocol]) -> None:
        self._listener, self._protocol = listener, protocol
        self._loop = asyncio.get_running_loop()
        self._tasks = Tasks()
        self._crowd_log = CrowdLog("work_refused")
        listener.setblocking(False)
        self._open()

    async def close(self) -> None:
        self._loop.remove_reader(self._listener.fileno())
        self._listener.close()
        await self._tasks.close(grace_s=RETRY_S)

    def _open(self) -> None:
        if self._listener.fileno() >= 0:
            self._loop.add_reader(self._listener.fileno(), self._accept)

    def _accept(self) -> None:
        for _ in range(MOST_IN_A_TURN):
            try:
                connection, _address = self._listener.accept()
            except (BlockingIOError, ConnectionAbortedError):
                return
            except OSError as error:
                # Out of files or memory. The listener stays readable, so going on would spin.
                self._crowd_log.refused("connections", reason=error.strerror)
                self._loop.remove_reader(self._listener.fileno())
                self._loop.call_later(RETRY_S, self._open)
                return
            self._tasks.spawn(self._connect(connection))

    async def _connect(self, connection: socket.socket) -> None:
        with contextlib.suppress(OSError):  # The peer has gone already.
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            await self._loop.connect_accepted_socket(self._protocol, connection)
