"""A tournament's room against a model game, whose news can be lost and whose replies can wait."""

import asyncio
import json

from tests.gateway.test_room import Screen, unframed
from wordrace_gateway.sockets.tournament_room import TournamentRoom
from wordrace_gateway.sockets.viewer import Viewer
from wordrace_shared.runtime.clock import system_clock


class Phone(Screen):
    def __init__(self):
        super().__init__()
        self.versions = asyncio.Queue()

    def write(self, data):
        for frame in map(json.loads, unframed(data)):
            self.versions.put_nowait(frame["tournament"]["version"])


async def test_a_newcomer_never_gets_a_snapshot_from_before_they_came():
    version, asked, may_answer = 1, asyncio.Event(), asyncio.Event()

    async def fetch():
        tournament = {"version": version, "standings": [], "match_id": None, "you": None}
        asked.set()
        await may_answer.wait()
        return {"tournament": tournament, "match_ids": {}}, True

    async def ask_version():
        return version

    room, viewers = TournamentRoom("anevening", fetch, ask_version, system_clock), []

    def arrive():
        viewers.append(Viewer(phone := Phone(), None))
        room.add(viewers[-1])
        return phone.versions

    async with asyncio.timeout(20):
        first = arrive()
        await asked.wait()
        version = 2
        during_the_fetch = arrive()
        may_answer.set()
        assert (await first.get(), await during_the_fetch.get()) == (1, 2)
        version = 3
        assert await arrive().get() == 3
    for viewer in viewers:
        room.remove(viewer)
