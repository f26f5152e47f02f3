"""The sockets that wait for a leaderboard to change. They are told only that it has."""

import asyncio

import msgspec

from wordrace_shared.wire.frames import BoardChanged

from .topics import Topic
from .transport import framed
from .viewer import Viewer

# Every watcher answers a frame with a query, so a busy board's changes are told together.
_QUIET_S = 0.5
_CHANGED = framed(msgspec.json.encode(BoardChanged()))


class BoardTopic(Topic):
    def __init__(self, subject: str) -> None:
        super().__init__(subject)
        self._viewers: set[Viewer] = set()
        self._resting = self._owed = False

    @property
    def empty(self) -> bool:
        return not self._viewers

    def add(self, viewer: Viewer) -> None:
        viewer.live = True
        self._viewers.add(viewer)

    def remove(self, viewer: Viewer) -> None:
        self._viewers.remove(viewer)

    def hear(self, data: bytes) -> None:
        self.refresh()

    def refresh(self) -> None:
        if self._resting:
            self._owed = True
            return
        for viewer in self._viewers:
            viewer.socket.write(_CHANGED)
        self._resting, self._owed = True, False
        asyncio.get_running_loop().call_later(_QUIET_S, self._wake)

    def _wake(self) -> None:
        self._resting = False
        if self._owed:
            self.refresh()


class LeaderboardTopic(BoardTopic):
    """A public board, which any player may be on. A club's page follows a plain `BoardTopic`."""
