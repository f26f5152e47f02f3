"""Clubs and tournaments for tests, on a Stack whose clock is theirs to move."""

import asyncio
import contextlib
import json
from dataclasses import dataclass

import websockets

from tests.gateway.clients import WAIT_S, Client, drop, until

COUNTDOWN_S = 5
ROUND = {"game": "unsaid", "level": "easy"}


@dataclass
class Party:
    """A club, with its owner and its other members in the order of joining."""

    club: dict
    owner: Client
    members: list

    @property
    def path(self):
        return f"clubs/{self.club['id']}"

    @property
    def key(self):
        return f"?key={self.club['screen_key']}"

    def member(self, player):
        return f"{self.path}/members/{player.id}"

    async def admit(self, player):
        return await player.post("clubs/join", {"code": self.club["code"]})

    async def roles(self, reader):
        members = (await reader.get(f"{self.path}/members"))["members"]
        return {member["player"]["id"]: member["role"] for member in members}

    async def lobby(self, rounds=1, players=None, **options):
        """The path of a new tournament, which the members have joined."""
        body = {"rounds": [ROUND] * rounds} | options
        path = f"tournaments/{(await self.owner.post(f'{self.path}/tournaments', body))['id']}"
        for player in self.members if players is None else players:
            await player.post(f"{path}/join")
        return path

    async def start(self, stack, path, number=1):
        """Starts a round, and returns the path of each member's match in it."""
        await self.owner.post(f"{path}/start", {"round": number})
        stack.advance(COUNTDOWN_S)
        views = [await player.get(path) for player in self.members]
        return [view["match_id"] and f"matches/{view['match_id']}" for view in views]

    async def finish(self, path, matches, drops=1):
        """Everyone makes the same moves and resigns, so all who play earn 100 points."""
        for player, match in zip(self.members, matches, strict=True):
            if match:
                for n in range(drops):
                    await player.post(f"{match}/moves", drop(n))
                await player.post(f"{match}/moves", {"n": drops, "type": "resign"})
        return await reading(self.owner, path, lambda seen: seen["status"] != "playing")

    async def evening(self, stack):
        """Plays a tournament of one round, and returns its path and those of its matches."""
        path = await self.lobby()
        matches = await self.start(stack, path)
        await self.finish(path, matches)
        return path, matches


async def new_party(stranger, members=2, **options):
    owner, *others = [await stranger.register() for _ in range(members + 1)]
    party = Party(await owner.post("clubs", {"name": "Quiz Night"} | options), owner, others)
    for player in others:
        await party.admit(player)
    return party


async def reading(client, path, condition):
    """The first reply from `path` that meets the condition."""

    async def met():
        return seen if condition(seen := await client.get(path)) else None

    return await until(met)


def ids(rows):
    return [row["player"]["id"] for row in rows]


def names(rows):
    return {row["player"]["id"]: row["player"]["name"] for row in rows}


class Follower:
    def __init__(self, socket):
        self.socket = socket

    async def read(self):
        return json.loads(await asyncio.wait_for(self.socket.recv(), WAIT_S))

    async def next(self, kind):
        while (frame := await self.read())["type"] != kind:
            pass
        return frame

    async def snapshot(self, condition=lambda _: True):
        while not condition(tournament := (await self.next("snapshot"))["tournament"]):
            pass
        return tournament

    async def is_open(self):
        await self.socket.send('{"type": "ping"}')
        return bool(await self.next("pong"))

    async def closed(self):
        with contextlib.suppress(websockets.ConnectionClosed):
            while True:
                await self.read()
        return self.socket.close_code


@contextlib.asynccontextmanager
async def follow(client, path, query=""):
    url = f"{client.url.replace('http', 'ws')}/api/v1/{path}/ws{query}"
    options = {"open_timeout": WAIT_S, "proxy": None, "max_queue": None}
    async with websockets.connect(url, additional_headers=client.headers, **options) as socket:
        yield Follower(socket)
