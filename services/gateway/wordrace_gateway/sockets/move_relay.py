"""Takes a socket's moves to the game service, and answers each with an ack or an error.

A socket's moves go one at a time and in order, with no task or future for any. Each is sent with a
receipt, and then exactly one of three things happens:

- It is stored. The match's change carries the receipt, and the ack goes out with the update.
- It had been stored before. The reply is null, and the ack goes out behind a new snapshot.
- It is refused, or nobody answers in time. An error goes out.
"""

import itertools
import time
from functools import partial

import msgspec
from msgspec import Raw

from wordrace_shared.contracts.commands import Change, MakeMove
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.nats.game_link import Delivery, GameLink
from wordrace_shared.wire.common_moves import BaseMove

from .. import metrics
from ..limits import MAX_QUEUED_MOVES
from .room import Room
from .transport import framed
from .viewer import Viewer, error_frame

# For this long, a move is sent again and again before its player hears that it may be lost.
_PATIENCE_S = 10.0

# Every gateway hears every receipt, so each has a prefix of its own.
_receipts = map(f"{new_id()[:8]}{{:x}}".format, itertools.count())


class _Queue:
    """One socket's moves that have yet to be answered. The first is on its way."""

    __slots__ = ("delivery", "moves", "player_id", "receipt", "sent_at_s", "viewer")

    delivery: Delivery
    receipt: str
    sent_at_s: float

    def __init__(self, viewer: Viewer, player_id: str, move: BaseMove) -> None:
        self.viewer, self.player_id, self.moves = viewer, player_id, [move]


class MoveRelay:
    __slots__ = ("_by_receipt", "_by_viewer", "_game", "_match_id", "_room")

    def __init__(self, room: Room, match_id: str, game: GameLink) -> None:
        self._room, self._match_id, self._game = room, match_id, game
        self._by_viewer: dict[Viewer, _Queue] = {}
        self._by_receipt: dict[str, _Queue] = {}

    def submit(self, viewer: Viewer, player_id: str, move: BaseMove) -> None:
        queue = self._by_viewer.get(viewer)
        if queue is None:
            queue = self._by_viewer[viewer] = _Queue(viewer, player_id, move)
            self._send_next(queue)
        elif len(queue.moves) < MAX_QUEUED_MOVES:
            queue.moves.append(move)
        else:
            raise Refusal(429, "rate_limited", "Too many moves are waiting. Let some be answered.")

    def abandon(self, viewer: Viewer) -> None:
        """The socket has closed. Its player may come back and choose other moves."""
        if queue := self._by_viewer.pop(viewer, None):
            del self._by_receipt[queue.receipt]
            queue.delivery.cancel()

    def publish(self, change: Change[Raw]) -> None:
        """Pass a change on to the room, with the ack if the move was one of ours."""
        queue = self._by_receipt.pop(change.receipt, None)
        if queue is None:
            self._room.publish(change, None, b"")
            return
        queue.delivery.cancel()
        self._room.publish(change, queue.viewer, _ack(queue))
        self._send_next(queue)

    def _send_next(self, queue: _Queue) -> None:
        if not queue.moves:
            del self._by_viewer[queue.viewer]
            return
        queue.receipt, queue.sent_at_s = next(_receipts), time.monotonic()
        self._by_receipt[queue.receipt] = queue
        move = msgspec.to_builtins(queue.moves[0])
        command = MakeMove(
            self._match_id, queue.player_id, move, queue.receipt, origin=queue.viewer.origin
        )
        queue.delivery = self._game.send(command, partial(self._replied, queue), _PATIENCE_S)

    def _replied(self, queue: _Queue, reply: Raw | Refusal) -> None:
        del self._by_receipt[queue.receipt]
        if isinstance(reply, Refusal):
            # If nobody answers, the moves behind this one would only wait as long again.
            count = len(queue.moves) if reply.code == "unavailable" else 1
            for move in queue.moves[:count]:
                queue.viewer.reply(error_frame(move.n, reply))
            del queue.moves[:count]
        else:
            # Its change may have been lost, or may be behind this reply.
            self._room.refresh_viewer(queue.viewer)
            queue.viewer.reply(_ack(queue))
        self._send_next(queue)


def _ack(queue: _Queue) -> bytes:
    metrics.MOVE_SECONDS.observe(time.monotonic() - queue.sent_at_s)
    return framed(b'{"type":"ack","n":%d}' % queue.moves.pop(0).n)
