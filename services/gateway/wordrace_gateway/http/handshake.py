"""The ASGI side of every socket: it checks the handshake, hands the socket over, and returns."""

import re
from collections.abc import Callable
from typing import Any

import msgspec
from litestar.connection import ASGIConnection

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.dates import to_datetime
from wordrace_shared.contracts.errors import Refusal, unknown_match
from wordrace_shared.contracts.games import check_game
from wordrace_shared.contracts.ids import is_id
from wordrace_shared.wire.frames import Ping, Pong
from wordrace_shared.wire.moves import Move

from .. import limits
from ..context import Gateway
from ..decoding import decode
from ..players.credentials import Caller
from ..sockets.mover import Mover
from ..sockets.transport import SCOPE_KEY, DirectSocket, framed
from ..sockets.viewer import Viewer, dismiss, error_frame
from . import problems
from .callers import address_of, check_origin, identify

_MATCH = re.compile(r"/api/v1/matches/([^/]+)/ws")
_BOARD = re.compile(r"/api/v1/leaderboards/([^/]+)/([^/]+)/([^/]+)/ws")
_RATINGS = re.compile(r"/api/v1/ratings/([^/]+)/([^/]+)/ws")


class _Numbered(msgspec.Struct):
    n: int


_incoming: msgspec.json.Decoder[Move | Ping] = msgspec.json.Decoder(Move | Ping)
_numbered = msgspec.json.Decoder(_Numbered)


async def admit(gateway: Gateway, scope: Any, send: Callable[[Any], Any]) -> None:
    socket: DirectSocket = scope[SCOPE_KEY]
    connection, path = ASGIConnection[Any, Any, Any, Any](scope), scope["path"]
    address, match = address_of(connection), _MATCH.fullmatch(path)
    try:
        gateway.limiter.spend(limits.REQUESTS, address)
        check_origin(connection, gateway.settings.public_url)
        board = "" if match else _board_subject(path)
        caller = await identify(gateway, connection, racing=True) if match else None
        if caller and caller.banned:
            caller = None
        gateway.open_sockets.check_space(address, caller)
    except Refusal as refusal:
        await problems.deny(scope, send, refusal)
        return
    await socket.accept()
    if match and not is_id(match[1]):
        dismiss(socket, unknown_match())
    else:
        _Guest(gateway, socket, address, caller, match[1] if match else "", board)


def _board_subject(path: str) -> str:
    if found := _BOARD.fullmatch(path):
        check_game(found[1], found[2], found[3], status=404)
        return subjects.board(found[1], found[2], found[3])
    if found := _RATINGS.fullmatch(path):
        check_game(found[1], "challenge", found[2], status=404)
        return subjects.board(found[1], "rating", found[2])
    raise Refusal(404, "not_found", "There is no socket here. Try /api/v1/matches/ID/ws.")


class _Guest:
    """An open socket, on either a match or a board. The socket's callbacks keep it alive."""

    __slots__ = ("address", "board", "caller", "gateway", "match_id", "mover", "viewer")

    def __init__(
        self,
        gateway: Gateway,
        socket: DirectSocket,
        address: str,
        caller: Caller | None,
        match_id: str,
        board: str,
    ) -> None:
        self.gateway, self.address, self.caller = gateway, address, caller
        self.match_id, self.board = match_id, board
        self.viewer = Viewer(socket, caller.id if caller else None)
        self.mover: Mover | None = None
        gateway.open_sockets.add(socket, address, caller)
        socket.listen(self.on_message, self.on_closed)
        if board:
            self.viewer.live = True
            gateway.boards.enter(board, socket)
        else:
            gateway.rooms.enter(match_id, self.viewer)

    def on_message(self, text: bytes) -> None:
        gateway, viewer = self.gateway, self.viewer
        if gateway.limiter.enabled:
            try:
                gateway.limiter.spend(limits.FRAMES, viewer.socket.number)
            except Refusal as refusal:
                dismiss(viewer.socket, refusal)
                return
        try:
            message = decode(_incoming, text)
            if isinstance(message, Ping):
                viewer.socket.write(framed(msgspec.json.encode(Pong(to_datetime(gateway.clock())))))
            elif self.caller is None:
                raise Refusal(401, "unauthorized", "To move, open a match's socket with a token.")
            else:
                gateway.limiter.spend(limits.MOVES, self.caller.id)
                if self.mover is None:
                    self.mover = gateway.rooms.mover(self.match_id, viewer, self.caller.id)
                self.mover.submit(message)
        except Refusal as refusal:
            viewer.reply(error_frame(_number_in(text), refusal))

    def on_closed(self) -> None:
        gateway, socket = self.gateway, self.viewer.socket
        gateway.open_sockets.remove(socket, self.address, self.caller)
        if self.mover:
            gateway.rooms.abandon(self.mover)
        if self.board:
            gateway.boards.leave(self.board, socket)
        else:
            gateway.rooms.leave(self.match_id, self.viewer)


def _number_in(text: bytes) -> int | None:
    try:
        return decode(_numbered, text).n
    except Refusal:
        return None
