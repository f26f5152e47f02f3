"""A room against a model game, so that every order of snapshots and changes can be tried."""

import asyncio
import json
import random
from unittest.mock import AsyncMock, Mock

import pytest
from msgspec import Raw
from websockets.client import ClientProtocol
from websockets.protocol import OPEN
from websockets.uri import parse_uri

from wordrace_gateway.sockets import room as room_module
from wordrace_gateway.sockets.match_room import MatchRoom
from wordrace_gateway.sockets.room import Sources
from wordrace_gateway.sockets.transport import framed
from wordrace_gateway.sockets.viewer import Viewer
from wordrace_shared.contracts.commands import Change
from wordrace_shared.contracts.errors import unavailable
from wordrace_shared.wire.moves import Hold

PLAYERS = ["ann", "bob", "cy"]


def unframed(data):
    peer = ClientProtocol(parse_uri("ws://test"), state=OPEN)
    peer.receive_data(data)
    return [frame.data for frame in peer.events_received()]


class Screen:
    """Stands for a socket and its transport, and checks each frame as it is written.

    A move's number here is the version that it made.
    """

    def __init__(self):
        self.version = self.you = None
        self.acks = []
        self.transport, self.close_sent = self, False

    def is_closing(self):
        return False

    def write(self, data):
        for frame in map(json.loads, unframed(data)):
            if frame["type"] == "snapshot":
                assert frame["match"]["version"] >= (self.version or 0)
                self.version, self.you = frame["match"]["version"], frame["match"]["you"]
            elif frame["type"] == "update":
                assert (frame["version"], frame["you"]) == (self.version + 1, self.you)
                self.version += 1
            else:
                assert frame["n"] <= self.version
                self.acks.append(frame["n"])


class ModelGame:
    def __init__(self, chance):
        self.chance, self.version, self.seated, self.looks = chance, 1, PLAYERS[:1], 0

    async def dawdle(self, _match=None):
        for _ in range(self.chance.randrange(4)):
            await asyncio.sleep(0)
        return True

    def seat_of(self, player_id):
        return self.seated.index(player_id) if player_id in self.seated else None

    async def look(self, look):
        self.looks += 1
        await self.dawdle()
        if self.chance.random() < 0.1:
            raise unavailable("The game service")
        match = {
            "version": self.version,
            "you": self.seat_of(look.player_id),
            "seats": [{"seat": n, "player": {"id": id_}} for n, id_ in enumerate(self.seated)],
        } | {"listed": False, "rated": False, "pace": "live", "status": "playing", "seed": None}
        await self.dawdle()
        return json.dumps(match).encode()

    def room(self, link=None):
        sources = Sources(self.look, None, self.dawdle, lambda: 0)
        return MatchRoom("modelmatch", sources, link or Mock(), Mock(), Mock())

    def join(self):
        self.version += 1
        self.seated = PLAYERS[: len(self.seated) + 1]
        return Change(self.version, ())

    def move(self):
        self.version += 1
        update = {"type": "update", "version": self.version}
        seats = [*range(len(self.seated)), None]
        return Change(self.version, tuple(Raw(json.dumps(update | {"you": n})) for n in seats))


async def settle(viewers):
    for _ in range(500):
        await asyncio.sleep(0)
        if all(viewer.live for viewer in viewers):
            return
    raise AssertionError("a viewer never got its snapshot")


@pytest.fixture(autouse=True)
def _no_pause_between_tries(monkeypatch):
    monkeypatch.setattr(room_module, "_RETRY_S", 0)


async def play_out(chance):
    game = ModelGame(chance)
    room, acked, in_flight = game.room(), {}, []
    for _ in range(80):
        action, someone = chance.random(), chance.choice([*acked, None])
        if action < 0.15:
            viewer = Viewer(Screen(), chance.choice([*PLAYERS, None]))
            acked[viewer] = []
            room.add(viewer)
        elif action < 0.2 and someone:
            room.remove(someone)
            del acked[someone]
        elif action < 0.25:
            room.refresh()
        elif action < 0.55:
            change = game.join() if chance.random() < 0.1 else game.move()
            if chance.random() < 0.9:
                in_flight.append(change)
        elif action < 0.85 and in_flight:
            change = in_flight.pop(0)
            ack = framed(json.dumps({"type": "ack", "n": change.version}).encode())
            room.publish(change, someone, ack)
            acked.get(someone, []).append(change.version)
        await game.dawdle()
    room.reached(game.version)
    await settle(acked)
    for viewer, acks in acked.items():
        screen = viewer.socket
        assert (screen.version, screen.acks) == (game.version, acks)
        assert screen.you == game.seat_of(viewer.player_id)
        room.remove(viewer)
    assert room.empty


async def test_in_any_order_and_with_changes_lost_every_viewer_ends_on_its_own_latest_view():
    for seed in range(300):
        try:
            await play_out(random.Random(seed))
        except AssertionError as error:
            error.add_note(f"seed {seed}")
            raise


async def test_a_move_stored_through_another_gateway_shows_before_its_ack():
    game, link = ModelGame(random.Random(0)), Mock()
    room, ann, spectator = game.room(link), Viewer(Screen(), "ann"), Viewer(Screen(), None)
    room.add(ann)
    room.add(spectator)
    await settle([ann, spectator])
    lost = game.move()
    room.receive(ann, Hold(lost.version))
    _, on_outcome, _ = link.send.call_args.args
    on_outcome(Raw(b"null"))
    assert spectator.live, "one player's repeats must not cost a snapshot for everyone"
    await settle([ann])
    assert ann.socket.acks == [lost.version]


async def test_viewers_who_arrive_together_share_one_snapshot():
    game = ModelGame(random.Random(0))
    room = game.room()
    viewers = [Viewer(Screen(), None) for _ in range(100)]
    for viewer in viewers:
        room.add(viewer)
    await settle(viewers)
    assert game.looks == 1


async def test_a_room_makes_itself_known_as_soon_as_its_match_has_another_worker():
    link, ask_once = Mock(), AsyncMock(return_value=b"1")
    room = MatchRoom("modelmatch", Sources(None, ask_once, None, int), link, Mock(), Mock())
    assert room.tick(0) is None
    link.workers.owner.return_value = "anotherworker"
    assert room.tick(0) is not None
    await room.check()
    assert (ask_once.await_count, room.tick(0)) == (1, None)


@pytest.mark.parametrize("size", [0, 125, 126, 65_535, 65_536])
def test_a_frame_of_any_size_reads_back_in_the_websockets_library(size):
    assert unframed(framed(b"x" * size)) == [b"x" * size]
