"""Every route, page and socket that the gateway has, found by asking it.

A route with a parameter or a body that is unknown here raises `KeyError`, so that whoever adds one
has to bring it under the tests of secrecy.
"""

import asyncio
import contextlib
import inspect
import itertools
import json
import re
from typing import NamedTuple
from urllib.parse import urlencode

import websockets

from tests.gateway.clients import Client
from tests.gateway.evenings import follow
from wordrace_gateway.http import handshake
from wordrace_gateway.site.pages import PAGES

API = "/api/v1/"
SOCKET = "SOCKET"
IDS = {"club_id", "tournament_id", "match_id"}
AT_ONCE = 8

# Each is well formed, so that a refusal is about who asks. No round reaches move 999.
BODIES = {
    "matches/{match_id}/moves": {"n": 999, "type": "resign"},
    "matches/{match_id}/seats": {"seats": 2},
    "clubs/{club_id}": {"closed": True},
    "clubs/{club_id}/members/{player_id}": {"name_hidden": True},
    "clubs/{club_id}/tournaments": {"rounds": [{"game": "unsaid"}]},
    "tournaments/{tournament_id}/start": {"round": 1},
    "tournaments/{tournament_id}/cut": {"round": 1},
    "tournaments/{tournament_id}/reactions": {"emoji": "clap"},
}
QUERIES = {"cards": "0,1,2", "word": "cat", "name": "nobody", "q": "nobody"}


class Route(NamedTuple):
    """A page's `{anything}` stands for a code or an id of any kind."""

    method: str
    template: str
    has_body: bool = False
    query: tuple[str, ...] = ()
    needs_sign_in: bool = False

    @property
    def names(self):
        return re.findall(r"{(\w+)}", self.template)

    @property
    def reads(self):
        return self.method in ("GET", SOCKET)

    @property
    def is_page(self):
        return self.names == ["anything"]

    def paths(self, values):
        for chosen in itertools.product(*(values[name] for name in self.names)):
            yield self.template.format(**dict(zip(self.names, chosen, strict=True)))


class Reader(NamedTuple):
    label: str
    client: Client
    key: str | None = None

    def query(self, names=()):
        pairs = {name: QUERIES[name] for name in names} | ({"key": self.key} if self.key else {})
        return f"?{urlencode(pairs)}" if pairs else ""

    def follow(self, path):
        return follow(self.client, path.removeprefix(API).removesuffix("/ws"), self.query())

    async def ask(self, route, path):
        if route.method == SOCKET:
            return await self._listen(path)
        body = BODIES[route.template.removeprefix(API)] if route.has_body else None
        response = await self.client.request(route.method, path + self.query(route.query), body)
        assert response.status_code < 500, (route.method, path, response.text)
        headers = {name: value for name, value in response.headers.items() if name != "date"}
        return Reply(response.status_code, headers, response.text)

    async def _listen(self, path):
        """The frames up to a close, or up to the first that is not an error."""
        frames = []
        try:
            async with self.follow(path) as follower:
                with contextlib.suppress(websockets.ConnectionClosed):
                    await follower.socket.send('{"type": "ping"}')
                with contextlib.suppress(websockets.ConnectionClosed):
                    while all(frame["type"] == "error" for frame in frames):
                        frames.append(await follower.read())
                return Reply(follower.socket.close_code or 101, {}, json.dumps(frames))
        except websockets.InvalidStatus as refused:
            return Reply(refused.response.status_code, {}, refused.response.body.decode())


class Reply(NamedTuple):
    """A socket's status is its close code, or 101 if it stays open."""

    status: int
    headers: dict
    text: str


async def all_routes(client):
    described = (await client.get("/schema/openapi.json"))["paths"]
    routes = [
        _http_route(method, template, operation)
        for template, operations in described.items()
        for method, operation in operations.items()
    ]
    for pattern, admit in handshake.ROUTES.items():
        names = [f"{{{name}}}" for name in list(inspect.signature(admit).parameters)[2:]]
        routes.append(Route(SOCKET, pattern.replace("([^/]+)", "{}").format(*names)))
    part = re.compile(r"\(\?P<\w+>\[\^/]\+\)|\[\^/]\+")
    return routes + [Route("GET", part.sub("{anything}", pattern)) for pattern in PAGES]


def _http_route(method, template, operation):
    parameters = operation.get("parameters", ())
    query = tuple(each["name"] for each in parameters if each["in"] == "query" and each["required"])
    needs_sign_in = {} not in operation.get("security", [{}])
    return Route(method.upper(), template, "requestBody" in operation, query, needs_sign_in)


async def ask_all(reader, routes, values):
    """The reply to each route with each choice of values, by route and path."""
    turns = asyncio.Semaphore(AT_ONCE)

    async def ask(route, path):
        async with turns:
            return await reader.ask(route, path)

    wanted = [(route, path) for route in routes for path in route.paths(values)]
    return dict(zip(wanted, await asyncio.gather(*itertools.starmap(ask, wanted)), strict=True))
