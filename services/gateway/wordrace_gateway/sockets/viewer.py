"""One socket on a topic, and how far it has been told."""

import msgspec

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.wire.frames import Error

from .. import metrics
from ..limits import MAX_UNREAD_BYTES
from .transport import DirectSocket, framed

TRY_AGAIN_LATER = 1013


def error_frame(n: int | None, refusal: Refusal) -> bytes:
    metrics.REFUSALS.labels(refusal.code).inc()
    return framed(msgspec.json.encode(Error(n, refusal.code, refusal.detail)))


def dismiss(socket: DirectSocket, refusal: Refusal) -> None:
    """Say why, and close with 4000 plus the HTTP status."""
    socket.write(error_frame(None, refusal))
    socket.close(4000 + refusal.status, refusal.code)


class Viewer:
    """A viewer is `live` while updates keep it current, and otherwise waits for a snapshot."""

    __slots__ = ("held", "live", "origin", "player_id", "socket", "unfinished", "version")

    def __init__(self, socket: DirectSocket, player_id: str | None, origin: str = "") -> None:
        self.origin = origin
        self.socket = socket
        self.player_id = player_id
        self.version = -1
        self.live = False
        self.held = b""
        # Its last snapshot was of a topic that had yet to end.
        self.unfinished = False

    def reply(self, frame: bytes) -> None:
        """An ack never overtakes the frame that shows its move, and replies keep their order."""
        if self.live:
            self.socket.write(frame)
        elif len(self.held) < MAX_UNREAD_BYTES // 8:
            self.held += frame
        else:
            self.socket.close(TRY_AGAIN_LATER, "unavailable")
