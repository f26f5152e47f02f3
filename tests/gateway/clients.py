"""Plain HTTP and WebSocket clients, which know no more than docs/api.md tells."""

import asyncio
import contextlib
import json
import re
import ssl
from dataclasses import dataclass

import httpx
import websockets

WAIT_S = 40
_UNUSED_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Loading the real one is slow.


async def until(condition):
    """Returns the first true value of `await condition()`."""
    async with asyncio.timeout(WAIT_S):
        while not (value := await condition()):
            await asyncio.sleep(0.03)
    return value


def refusal(response):
    """The status and code of a well-formed problem document."""
    assert response.headers["content-type"] == "application/problem+json", response.text
    problem = response.json()
    assert problem["status"] == response.status_code
    assert problem["detail"]
    return response.status_code, problem["code"]


@dataclass(frozen=True)
class Client:
    url: str
    token: str | None = None
    id: str | None = None
    name: str | None = None

    @property
    def headers(self):
        return {"authorization": f"Bearer {self.token}"} if self.token else {}

    def at(self, url):
        return Client(url, self.token, self.id, self.name)

    async def request(self, method, path, body=None, headers=None, **options):
        async with httpx.AsyncClient(timeout=WAIT_S, verify=_UNUSED_TLS, trust_env=False) as http:
            return await http.request(
                method,
                f"{self.url}{path}" if path.startswith("/") else f"{self.url}/api/v1/{path}",
                json=body,
                headers=self.headers | (headers or {}),
                **options,
            )

    async def call(self, method, path, body=None):
        response = await self.request(method, path, body)
        assert response.is_success, response.text
        return response.json() if response.content else None

    async def get(self, path):
        return await self.call("GET", path)

    async def post(self, path, body=None):
        return await self.call("POST", path, body)

    async def refused(self, method, path, body=None, **options):
        return refusal(await self.request(method, path, body, **options))

    async def register(self, name=None):
        return self._as(await self.post("players", {"name": name}))

    async def sign_in(self, code):
        return self._as(await self.post("sign-in", {"code": code}))

    def _as(self, player):
        return Client(self.url, player["token"], player["id"], player["name"])

    async def endless(self):
        return (await self.post("matches", {"game": "unsaid", "mode": "endless"}))["id"]

    async def challenge(self, **options):
        body = {"game": "unsaid", "mode": "challenge", "level": "easy"} | options
        return (await self.post("matches", body))["id"]

    def connect(self, path, headers=None, **options):
        return websockets.connect(
            f"{self.url.replace('http', 'ws')}/api/v1/{path}/ws",
            additional_headers=self.headers | (headers or {}),
            open_timeout=WAIT_S,
            proxy=None,
            **options,
        )

    @contextlib.asynccontextmanager
    async def watch(self, match_id, **options):
        async with self.connect(f"matches/{match_id}", max_queue=None, **options) as socket:
            watcher = Watcher(socket)
            assert (await watcher.read())["type"] == "snapshot"
            yield watcher

    async def metric(self, name):
        text = (await self.request("GET", "/metrics")).text
        return float(re.search(rf"^{name} (\S+)$", text, re.MULTILINE)[1])


class Watcher:
    """Folds a socket's frames into `match`, and checks that versions never fall or skip."""

    def __init__(self, socket):
        self.socket = socket
        self.match = None

    @property
    def names(self):
        return [seat["player"]["name"] for seat in self.match["seats"]]

    async def read(self):
        frame = json.loads(await asyncio.wait_for(self.socket.recv(decode=True), WAIT_S))
        if frame["type"] == "snapshot":
            assert self.match is None or frame["match"]["version"] >= self.match["version"]
            self.match = frame["match"]
        elif frame["type"] == "update":
            repeats_the_end = "winners" in frame and not frame["seats"]
            assert frame["version"] == self.match["version"] + (not repeats_the_end)
            self.match |= {key: frame[key] for key in frame.keys() - {"type", "seats"}}
            for change in frame["seats"]:
                self.match["seats"][change["seat"]] |= change
        return frame

    async def until(self, condition):
        while not condition(self.match):
            await self.read()

    async def catch_up(self, client):
        """Reads until it holds exactly what GET gives."""
        wanted = await client.get(f"matches/{self.match['id']}")
        await self.until(lambda match: match["version"] >= wanted["version"])
        assert self.match == wanted

    async def send(self, message):
        await self.socket.send(json.dumps(message))

    async def answer(self):
        while (frame := await self.read())["type"] not in ("ack", "error"):
            pass
        return frame

    async def move(self, move):
        await self.send(move)
        assert await self.answer() == {"type": "ack", "n": move["n"]}
        assert self.match["seats"][self.match["you"]]["moves"] > move["n"]

    async def drop(self):
        seat = self.match["seats"][self.match["you"]]
        lowest = min(range(7), key=lambda column: len(seat["columns"][column]))
        await self.move(drop(seat["moves"], lowest))

    async def closed(self):
        """Reads to the end, and returns the close code."""
        with contextlib.suppress(websockets.ConnectionClosed):
            while True:
                await self.read()
        return self.socket.close_code


def drop(n, column=None):
    return {"n": n, "type": "drop", "column": n % 7 if column is None else column}


def playing(match):
    return match["status"] == "playing"
