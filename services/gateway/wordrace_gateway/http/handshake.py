"""The ASGI side of every socket: it checks the handshake, hands the socket to a topic, and returns.

`ROUTES` lists the sockets. A route's function is the one place that says who may follow its topic.
"""

import re
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

import msgspec
from litestar.connection import ASGIConnection

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.dates import to_datetime
from wordrace_shared.contracts.errors import Refusal, unknown_match
from wordrace_shared.contracts.games import check_game
from wordrace_shared.contracts.ids import is_id
from wordrace_shared.wire.frames import Ping, Pong

from .. import limits
from ..context import Gateway
from ..decoding import decode
from ..players.credentials import Caller
from ..sockets.board_topic import BoardTopic
from ..sockets.match_room import MatchRoom
from ..sockets.topics import Topic
from ..sockets.transport import SCOPE_KEY, DirectSocket, framed
from ..sockets.viewer import Viewer, dismiss, error_frame
from . import problems
from .callers import AnyConnection, address_of, check_origin, identify


class Admission(NamedTuple):
    """A refusal here is sent on the open socket, where a browser can read it."""

    topic: Topic | Refusal
    caller: Caller | None = None


async def _match(gateway: Gateway, connection: AnyConnection, match_id: str) -> Admission:
    caller = await identify(gateway, connection, racing=True)
    if not is_id(match_id):
        return Admission(unknown_match())
    room = MatchRoom(match_id, gateway.sources, gateway.services.game, gateway.limiter)
    return Admission(room, None if caller and caller.banned else caller)


async def _scores(_: Gateway, __: AnyConnection, game: str, mode: str, level: str) -> Admission:
    check_game(game, mode, level, status=404)
    return Admission(BoardTopic(subjects.board(game, mode, level)))


async def _ratings(_: Gateway, __: AnyConnection, game: str, level: str) -> Admission:
    check_game(game, "challenge", level, status=404)
    return Admission(BoardTopic(subjects.board(game, "rating", level)))


ROUTES: dict[str, Callable[..., Awaitable[Admission]]] = {
    r"/api/v1/matches/([^/]+)/ws": _match,
    r"/api/v1/leaderboards/([^/]+)/([^/]+)/([^/]+)/ws": _scores,
    r"/api/v1/ratings/([^/]+)/([^/]+)/ws": _ratings,
}


async def admit(gateway: Gateway, scope: Any, send: Callable[[Any], Any]) -> None:
    socket: DirectSocket = scope[SCOPE_KEY]
    connection = ASGIConnection[Any, Any, Any, Any](scope)
    address = address_of(connection)
    try:
        gateway.limiter.spend(limits.REQUESTS, address)
        check_origin(connection, gateway.settings.public_url)
        topic, caller = await _route(gateway, connection, scope["path"])
        gateway.open_sockets.check_space(address, caller)
    except Refusal as refusal:
        await problems.deny(scope, send, refusal)
        return
    await socket.accept()
    if isinstance(topic, Refusal):
        dismiss(socket, topic)
    else:
        _OpenSocket(gateway, socket, address, caller, topic)


async def _route(gateway: Gateway, connection: AnyConnection, path: str) -> Admission:
    for pattern, route in ROUTES.items():
        if found := re.fullmatch(pattern, path):
            return await route(gateway, connection, *found.groups())
    raise Refusal(404, "not_found", "There is no socket here. Try /api/v1/matches/ID/ws.")


class _Numbered(msgspec.Struct):
    n: int


_numbered = msgspec.json.Decoder(_Numbered)


class _OpenSocket:
    """Passes one socket's frames to its topic. The socket's callbacks keep it alive."""

    __slots__ = ("address", "caller", "gateway", "topic", "viewer")

    def __init__(
        self,
        gateway: Gateway,
        socket: DirectSocket,
        address: str,
        caller: Caller | None,
        topic: Topic,
    ) -> None:
        self.gateway, self.address, self.caller = gateway, address, caller
        self.viewer = Viewer(socket, caller.id if caller else None)
        gateway.open_sockets.add(socket, address, caller)
        socket.listen(self.on_message, self.on_closed)
        self.topic = gateway.topics.enter(topic, self.viewer)

    def on_message(self, text: bytes) -> None:
        gateway, viewer = self.gateway, self.viewer
        if gateway.limiter.enabled:
            try:
                gateway.limiter.spend(limits.FRAMES, viewer.socket.number)
            except Refusal as refusal:
                dismiss(viewer.socket, refusal)
                return
        try:
            frame = decode(self.topic.incoming, text)
            if isinstance(frame, Ping):
                viewer.socket.write(framed(msgspec.json.encode(Pong(to_datetime(gateway.clock())))))
            else:
                self.topic.receive(viewer, frame)
        except Refusal as refusal:
            viewer.reply(error_frame(_number_in(text), refusal))

    def on_closed(self) -> None:
        self.gateway.open_sockets.remove(self.viewer.socket, self.address, self.caller)
        self.gateway.topics.leave(self.topic, self.viewer)


def _number_in(text: bytes) -> int | None:
    try:
        return decode(_numbered, text).n
    except Refusal:
        return None
