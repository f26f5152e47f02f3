"""A topic that is no match gets snapshots, updates, repairs and names from the same code."""

import asyncio
import json

import pytest
from msgspec import UNSET, Raw, Struct, UnsetType

from tests.gateway.clients import until
from tests.gateway.test_room import unframed
from wordrace_gateway.players.mentions import players_in
from wordrace_gateway.sockets.room import Room, Sources
from wordrace_gateway.sockets.topics import Topics
from wordrace_gateway.sockets.viewer import Viewer
from wordrace_shared.contracts.commands import Change
from wordrace_shared.contracts.requests import Request
from wordrace_shared.nats.rpc import encode
from wordrace_shared.wire.players import Player


class Letter(Struct):
    sender: Player
    copied_to: tuple[Player, ...] = ()


class Postbag(Struct):
    version: int
    letters: dict[str, Letter]
    reader: Player | UnsetType | None = UNSET


class GetPostbag(Request[Postbag], tag="GetPostbag", frozen=True):
    pass


class CountLetters(Request[int], tag="CountLetters", frozen=True):
    pass


class PostbagRoom(Room):
    snapshot_key = "postbag"
    quiet_s = 0

    def snapshot_request(self, player_id):
        return GetPostbag()

    def version_request(self):
        return CountLetters()


class Socket:
    close_sent = False

    def __init__(self):
        self.transport, self.frames = self, []

    def is_closing(self):
        return False

    def write(self, data):
        self.frames += map(json.loads, unframed(data))

    async def next(self):
        async def arrived():
            return self.frames

        return (await until(arrived)).pop(0)


class Service:
    def __init__(self):
        self.version, self.names, self.listeners = 1, {"ann": "Ann"}, {}

    async def ask(self, request):
        postbag = Postbag(self.version, {"first": Letter(Player("ann", ""))})
        return encode(postbag if isinstance(request, GetPostbag) else self.version)

    async def fill_names(self, players):
        for player in players:
            player["name"] = self.names[player["id"]]
        return True

    def subscribe(self, subject, hear):
        assert subject not in self.listeners
        self.listeners[subject] = hear
        return lambda: self.listeners.pop(subject)


async def test_a_new_kind_of_topic_needs_only_its_two_requests():
    service = Service()
    topics, viewers = Topics(service.subscribe), [Viewer(Socket(), None) for _ in range(2)]
    sources = Sources(service.ask, service.ask, service.fill_names, int)
    (room,) = {topics.enter(PostbagRoom("post", sources), viewer) for viewer in viewers}

    async def all_get():
        first, second = [await viewer.socket.next() for viewer in viewers]
        assert first == second
        return first

    assert (await all_get())["postbag"]["letters"]["first"]["sender"]["name"] == "Ann"
    service.version = 2
    service.listeners["post"](encode(Change(2, (Raw(b'{"type":"update","version":2}'),))))
    assert await all_get() == {"type": "update", "version": 2}

    service.names["ann"] = "Annie"
    room.refresh_name("ann")
    assert (await all_get())["postbag"]["letters"]["first"]["sender"]["name"] == "Annie"

    service.version = 3  # Its change is lost.
    checking = asyncio.create_task(topics.keep_checking())
    assert (await all_get())["postbag"]["version"] == 3
    checking.cancel()
    for viewer in viewers:
        topics.leave(room, viewer)
    assert service.listeners == {}


@pytest.mark.parametrize("reader", [{}, {"reader": None}, {"reader": {"id": "cy"}}])
def test_a_player_is_found_under_any_key_and_nothing_else_is_taken_for_one(reader):
    letter = {"sender": {"id": "ann"}, "copied_to": [{"id": "bob"}]}
    document = {"letters": {"first": letter}, "player": {"id": "not in the type"}} | reader
    found = [player["id"] for player in players_in(document, Postbag)]
    assert found == ["ann", "bob", *(["cy"] if reader.get("reader") else [])]
    assert players_in(None, Postbag | None) == []
