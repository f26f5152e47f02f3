"""The sockets that wait for a leaderboard to change."""

import asyncio

import msgspec

from wordrace_shared.wire.frames import BoardChanged

from ..backend.services import Backend, Unsubscribe
from .transport import DirectSocket, framed

# Every watcher answers a frame with a query, so a busy board's changes are told together.
_QUIET_S = 0.5
_CHANGED = framed(msgspec.json.encode(BoardChanged()))


class _Board:
    def __init__(self, backend: Backend, subject: str) -> None:
        self.sockets: set[DirectSocket] = set()
        self.unsubscribe: Unsubscribe = backend.subscribe(subject, lambda _: self.changed())
        self._resting = self._owed = False

    def changed(self) -> None:
        if self._resting:
            self._owed = True
            return
        for socket in self.sockets:
            socket.write(_CHANGED)
        self._resting, self._owed = True, False
        asyncio.get_running_loop().call_later(_QUIET_S, self._wake)

    def _wake(self) -> None:
        self._resting = False
        if self._owed:
            self.changed()


class Boards:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._boards: dict[str, _Board] = {}

    def enter(self, subject: str, socket: DirectSocket) -> None:
        if subject not in self._boards:
            self._boards[subject] = _Board(self._backend, subject)
        self._boards[subject].sockets.add(socket)

    def leave(self, subject: str, socket: DirectSocket) -> None:
        board = self._boards[subject]
        board.sockets.remove(socket)
        if not board.sockets:
            del self._boards[subject]
            board.unsubscribe()

    def refresh_all(self) -> None:
        for board in self._boards.values():
            board.changed()
