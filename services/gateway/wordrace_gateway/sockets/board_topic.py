"""The sockets that wait for a leaderboard to change. They are told only that it has."""

import asyncio

import msgspec

from wordrace_shared.wire.frames import BoardChanged

from .topics import Topic
from .transport import framed
from .viewer import Viewer

# Every watcher answers a frame with a query, so a busy board's changes are told together.
_QUIET_S = 0.5
# And a crowd is told a few at a time.
_TOLD_AT_ONCE = 25
_STEP_S = 0.1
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
        self._resting, self._owed = True, False
        self._tell(list(self._viewers), _QUIET_S)

    def _tell(self, untold: list[Viewer], quiet_s: float) -> None:
        for viewer in untold[-_TOLD_AT_ONCE:]:
            viewer.socket.write(_CHANGED)
        del untold[-_TOLD_AT_ONCE:]
        loop = asyncio.get_running_loop()
        if untold:
            loop.call_later(_STEP_S, self._tell, untold, quiet_s - _STEP_S)
        else:
            loop.call_later(max(quiet_s, _STEP_S), self._wake)

    def _wake(self) -> None:
        self._resting = False
        if self._owed:
            self.refresh()


class LeaderboardTopic(BoardTopic):
    """A public board, which any player may be on. A club's page follows a plain `BoardTopic`."""
