"""The ASGI side of every socket: it checks the handshake, hands the socket to a topic, and returns.

`ROUTES` lists the sockets. Each function there names a topic, and says who follows it.
"""

import functools
import re
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

import msgspec
from litestar.connection import ASGIConnection

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.dates import to_datetime
from wordrace_shared.contracts.errors import Refusal, unknown_match, unknown_tournament
from wordrace_shared.contracts.games import GAMES, check_game
from wordrace_shared.contracts.ratings import RATING_MODES
from wordrace_shared.contracts.tournament_commands import GetSharedView, GetTournamentVersion
from wordrace_shared.wire.frames import Ping, Pong

from .. import limits
from ..clubs.access import Claim, Grant
from ..clubs.refusals import unknown_club
from ..context import Gateway
from ..decoding import decode
from ..players.credentials import Caller, banned, unauthorized
from ..sockets.board_topic import BoardTopic, LeaderboardTopic
from ..sockets.match_room import MatchRoom
from ..sockets.private_sockets import Permit
from ..sockets.topics import Topic
from ..sockets.tournament_room import TournamentRoom
from ..sockets.transport import SCOPE_KEY, DirectSocket, framed
from ..sockets.viewer import Viewer, dismiss, error_frame
from . import problems
from .callers import AnyConnection, address_of, check_origin, identify, origin_of


class Admission(NamedTuple):
    """A refusal here is sent on the open socket, where a browser can read it."""

    topic: Topic | Refusal
    caller: Caller | None = None
    # Set on a socket of a private club.
    permit: Permit | None = None
    spectating: bool = False


def _claim(connection: AnyConnection, caller: Caller | None) -> Claim:
    player_id = caller.id if caller and not caller.banned else None
    return Claim(player_id, connection.query_params.get("key"))


def _granted(
    connection: AnyConnection, caller: Caller | None, grant: Grant, topic: Topic, unknown: Refusal
) -> Admission:
    query = connection.query_params
    return Admission(
        topic,
        caller if grant.player_id else None,
        None if grant.public else Permit(grant, unknown),
        spectating=bool(query.get("key")) or query.get("spectator") in ("1", "true"),
    )


async def _match(gateway: Gateway, connection: AnyConnection, match_id: str) -> Admission:
    caller = await identify(gateway, connection, racing=True)
    grant = await gateway.access.match(match_id, _claim(connection, caller))
    room = MatchRoom(
        match_id, gateway.sources, gateway.services.game, gateway.limiter, gateway.storage
    )
    if grant is None:
        return Admission(room, None if caller and caller.banned else caller)
    return _granted(connection, caller, grant, room, unknown_match())


async def _tournament(gateway: Gateway, connection: AnyConnection, tournament_id: str) -> Admission:
    caller = await identify(gateway, connection, racing=True)
    grant = await gateway.access.tournament(tournament_id, _claim(connection, caller))
    view = GetSharedView(tournament_id)
    fetch = functools.partial(gateway.club_names.ask_surely, grant.club_id, view)

    async def ask_version() -> int:
        return int(await gateway.sources.ask_once(GetTournamentVersion(tournament_id)))

    room = TournamentRoom(tournament_id, fetch, ask_version, gateway.clock)
    return _granted(connection, caller, grant, room, unknown_tournament())


async def _club(gateway: Gateway, connection: AnyConnection, club_id: str) -> Admission:
    caller = await identify(gateway, connection, racing=False)
    grant = await gateway.access.club_socket(club_id, _claim(connection, caller))
    topic = BoardTopic(subjects.club_view(club_id))
    return _granted(connection, caller, grant, topic, unknown_club())


async def _scores(_: Gateway, __: AnyConnection, game: str, mode: str, level: str) -> Admission:
    check_game(game, mode, level, status=404)
    return Admission(LeaderboardTopic(subjects.board(game, mode, level)))


async def _ratings(_: Gateway, connection: AnyConnection, game: str, level: str) -> Admission:
    check_game(game, "challenge", level, status=404)
    mode = RATING_MODES.get(connection.query_params.get("pool", "people"))
    if mode is None:
        raise Refusal(400, "bad_request", f"Choose a pool from: {', '.join(RATING_MODES)}.")
    return Admission(LeaderboardTopic(subjects.board(game, mode, level)))


async def _inbox(gateway: Gateway, connection: AnyConnection) -> Admission:
    caller = await identify(gateway, connection, racing=True)
    if caller is None or caller.banned:
        refusal = banned() if caller else unauthorized()
        # A page can't read a refused handshake, and a program expects one.
        if "origin" in connection.headers:
            return Admission(refusal)
        raise refusal
    games = list(dict.fromkeys(connection.query_params.get("games", ",".join(GAMES)).split(",")))
    for game in games:
        check_game(game, "challenge", None)
    return Admission(gateway.live_inboxes.topic(caller.id, games if caller.bot else []), caller)


ROUTES: dict[str, Callable[..., Awaitable[Admission]]] = {
    r"/api/v1/matches/([^/]+)/ws": _match,
    r"/api/v1/tournaments/([^/]+)/ws": _tournament,
    r"/api/v1/clubs/([^/]+)/ws": _club,
    r"/api/v1/leaderboards/([^/]+)/([^/]+)/([^/]+)/ws": _scores,
    r"/api/v1/ratings/([^/]+)/([^/]+)/ws": _ratings,
    r"/api/v1/me/ws": _inbox,
}
_TOLD_ON_THE_SOCKET = ("unknown_match", "unknown_tournament", "unknown_club")


def is_socket_path(path: str) -> bool:
    return path.endswith("/ws") and any(re.fullmatch(pattern, path) for pattern in ROUTES)


async def consider(gateway: Gateway, connection: AnyConnection, path: str) -> Admission:
    """Raises the refusal that a handshake for this path gets, and opens nothing."""
    address = address_of(connection)
    gateway.limiter.spend(limits.REQUESTS, address)
    check_origin(connection, gateway.public_url)
    admission = await _route(gateway, connection, path)
    gateway.open_sockets.check_space(address, admission.caller)
    return admission


async def admit(gateway: Gateway, scope: Any, send: Callable[[Any], Any]) -> None:
    socket: DirectSocket = scope[SCOPE_KEY]
    connection = ASGIConnection[Any, Any, Any, Any](scope)
    club_changes = gateway.club_cache.changes
    try:
        admission = await consider(gateway, connection, scope["path"])
    except Refusal as refusal:
        await problems.deny(scope, send, refusal)
        return
    await socket.accept()
    if isinstance(admission.topic, Refusal):
        dismiss(socket, admission.topic)
        return
    _OpenSocket(gateway, socket, connection, admission, admission.topic)
    # A removal that was announced during the handshake found no socket to close.
    if admission.permit and club_changes != gateway.club_cache.changes:
        gateway.private_sockets.recheck(admission.permit.grant.club_id)


async def _route(gateway: Gateway, connection: AnyConnection, path: str) -> Admission:
    for pattern, route in ROUTES.items():
        if found := re.fullmatch(pattern, path):
            try:
                return await route(gateway, connection, *found.groups())
            except Refusal as refusal:
                if refusal.code not in _TOLD_ON_THE_SOCKET:
                    raise
                return Admission(refusal)
    raise Refusal(404, "not_found", "There is no socket here. Try /api/v1/matches/ID/ws.")


class _Numbered(msgspec.Struct):
    n: int


_numbered = msgspec.json.Decoder(_Numbered)


class _OpenSocket:
    """Passes one socket's frames to its topic. The socket's callbacks keep it alive."""

    __slots__ = ("address", "caller", "gateway", "permit", "topic", "viewer")

    def __init__(
        self,
        gateway: Gateway,
        socket: DirectSocket,
        connection: AnyConnection,
        admission: Admission,
        topic: Topic,
    ) -> None:
        _, caller, self.permit, spectating = admission
        address, origin = address_of(connection), origin_of(connection.scope)
        self.gateway, self.address, self.caller = gateway, address, caller
        self.viewer = Viewer(socket, caller.id if caller and not spectating else None, origin)
        gateway.open_sockets.add(socket, address, caller)
        if self.permit:
            gateway.private_sockets.add(socket, self.permit)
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
        if self.permit:
            self.gateway.private_sockets.remove(self.viewer.socket, self.permit)
        self.gateway.topics.leave(self.topic, self.viewer)


def _number_in(text: bytes) -> int | None:
    try:
        return decode(_numbered, text).n
    except Refusal:
        return None
