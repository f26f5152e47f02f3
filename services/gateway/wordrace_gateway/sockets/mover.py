"""One socket's moves, taken one at a time and in order, with no task or future for any."""

import asyncio
import time
from collections.abc import Callable

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.wire.moves import Move

from .. import metrics
from ..limits import MAX_QUEUED_MOVES
from .room import Room
from .transport import framed
from .viewer import Viewer, error_frame

# As long as this, a move is sent again and again before its player hears that it may be lost.
_PATIENCE_S = 10.0
_RESEND_PAUSE_S = 0.05


class Mover:
    """`send` takes `moves[0]` to the game service. One of the outcomes below then follows."""

    __slots__ = (
        "_begun_at_s",
        "_resent",
        "_send",
        "moves",
        "player_id",
        "receipt",
        "room",
        "viewer",
    )

    def __init__(
        self, room: Room, viewer: Viewer, player_id: str, send: Callable[["Mover"], None]
    ) -> None:
        self.room = room
        self.viewer = viewer
        self.player_id = player_id
        self.moves: list[Move] = []
        self.receipt = ""
        self._send = send
        self._begun_at_s = 0.0
        self._resent = False

    def submit(self, move: Move) -> None:
        if len(self.moves) >= MAX_QUEUED_MOVES:
            raise Refusal(429, "rate_limited", "Too many moves are waiting. Let some be answered.")
        self.moves.append(move)
        if len(self.moves) == 1:
            self.send_next()

    def abandon(self) -> None:
        """The socket has closed. Its player may come back and choose other moves."""
        self.moves.clear()

    def send_next(self) -> None:
        if self.moves:
            self._begun_at_s, self._resent = time.monotonic(), False
            self._send(self)

    def stored(self) -> bytes:
        """Returns the ack. Call `send_next` once it has been written."""
        metrics.MOVE_SECONDS.observe(time.monotonic() - self._begun_at_s)
        return framed(b'{"type":"ack","n":%d}' % self.moves.pop(0).n)

    def stored_before(self) -> None:
        if self._resent:
            # Its worker may have died between storing the move and publishing the change.
            self.room.refresh()
        self.viewer.reply(self.stored())
        self.send_next()

    def refused(self, refusal: Refusal) -> None:
        if refusal.code != "unavailable":
            self.viewer.reply(error_frame(self.moves.pop(0).n, refusal))
            self.send_next()
        elif time.monotonic() - self._begun_at_s < _PATIENCE_S:
            self._resent = True
            asyncio.get_running_loop().call_later(_RESEND_PAUSE_S, self._resend)
        else:
            for move in self.moves:
                self.viewer.reply(error_frame(move.n, refusal))
            self.moves.clear()

    def _resend(self) -> None:
        if self.moves:
            self._send(self)
