"""The HTTP routes. A request is sent again only where doing it twice is the same as once."""

import asyncio
import contextlib
import datetime as dt
from collections.abc import Mapping, Sequence
from typing import Self, TypeVar

import httpx
import msgspec

from wordrace_shared.contracts.errors import unknown_match
from wordrace_shared.contracts.ids import is_id
from wordrace_shared.wire.matches import Match, Mode, NewMatch, Pace, QuickMatch, Strength
from wordrace_shared.wire.players import NewPlayer, Registered
from wordrace_shared.wire.suit_spell import Readout

from .errors import WORTH_RETRYING, Refused, Unavailable, error_in, no_answer, not_wordrace
from .live import LiveMatch
from .patience import Patience

T = TypeVar("T")

# Longer than the gateway takes to give up on the services behind it.
REQUEST_S = 15
MOVED_WITHIN_S = 5
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)


class Client:
    """One player, or with no token a spectator. Use it as `async with Client(url) as client`.

    A call keeps trying for `patience_s`, and a lost socket keeps reconnecting for as long.
    """

    def __init__(self, url: str, token: str | None = None, *, patience_s: float = 60) -> None:
        if not url.startswith(("http://", "https://")):
            raise ValueError("Give the server's whole address, such as http://127.0.0.1:8000.")
        if not patience_s > 0:
            raise ValueError("patience_s must be above 0.")
        self.token = token
        self._api = f"{url.rstrip('/')}/api/v1"
        self._patience_s = patience_s
        self._http = httpx.AsyncClient(timeout=None)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self._http.aclose()

    async def register(self, name: str | None = None, *, bot: bool = False) -> Registered:
        """Become a new player. Keep the token to be that player again."""
        player = await self._ask("POST", "/players", Registered, NewPlayer(name, bot), once=True)
        self.token = player.token
        return player

    async def create_match(
        self,
        game: str,
        mode: Mode = "challenge",
        *,
        level: str | None = None,
        pace: Pace | None = None,
        seats: int | None = None,
        clock_s: int | None = None,
        date: dt.date | None = None,
        listed: bool = False,
        bots: Sequence[Strength] = (),
    ) -> Match:
        """The caller takes seat 0."""
        body = NewMatch(game, mode, level, pace, seats, clock_s, date, listed, tuple(bots))
        return await self._ask("POST", "/matches", Match, body, once=mode != "daily")

    async def quick_match(self, game: str, level: str | None = None) -> Match:
        """Wait, for as long as it takes, until there is a rival. Cancel it to leave the queue."""
        while True:
            match = await self._ask("POST", "/quick-match", Match, QuickMatch(game, level))
            match_id: str | None = match.id
            while match_id:
                async with self.connect(match_id) as live:
                    match = await live.until(lambda match: match.status != "waiting")
                    if match.cancel_reason not in ("requeued", "expired"):
                        return match
                    with contextlib.suppress(TimeoutError):
                        async with asyncio.timeout(MOVED_WITHIN_S):
                            await live.until(lambda match: match.next_match_id)
                    match_id = live.match.next_match_id

    async def join(self, match_id: str) -> Match:
        return await self._ask("POST", f"{_path(match_id)}/join", Match)

    async def start(self, match_id: str) -> Match:
        """Start the caller's own race with seats to spare."""
        return await self._ask("POST", f"{_path(match_id)}/start", Match)

    async def withdraw(self, match_id: str) -> Match:
        """Call off the caller's own race while it waits."""
        return await self._ask("POST", f"{_path(match_id)}/withdraw", Match)

    async def rematch(self, match_id: str) -> Match:
        """Take a seat in the next match."""
        return await self._ask("POST", f"{_path(match_id)}/rematch", Match)

    async def match(self, match_id: str) -> Match:
        return await self.get(_path(match_id), Match)

    async def preview(self, match_id: str, cards: Sequence[int]) -> Readout:
        """What these Suit Spell cards would score. It spends nothing."""
        return await self.get(
            f"{_path(match_id)}/preview", Readout, cards=",".join(map(str, cards))
        )

    async def get(self, path: str, kind: type[T], /, **query: str | int) -> T:
        """Any other read, such as `get("/today", dict)`."""
        return await self._ask("GET", f"/{path.lstrip('/')}", kind, query=query)

    def connect(self, match_id: str) -> LiveMatch:
        """Play or watch: `async with client.connect(id) as live`."""
        url = f"ws{self._api.removeprefix('http')}{_path(match_id)}/ws"
        return LiveMatch(url, self._credentials(), self._patience_s)

    def _credentials(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}

    async def _ask(
        self,
        method: str,
        path: str,
        kind: type[T],
        body: object = None,
        *,
        query: Mapping[str, str | int] | None = None,
        once: bool = False,
    ) -> T:
        """With `once`, a request that may have been carried out is not sent again."""
        content = None if body is None else msgspec.json.encode(body)
        headers = self._credentials() | ({"Content-Type": "application/json"} if content else {})
        # Built apart from the session, so that no cookie speaks for a token that was changed.
        request = httpx.Request(
            method, self._api + path, params=query or None, headers=headers, content=content
        )
        patience = Patience(self._patience_s)
        while True:
            try:
                async with asyncio.timeout(min(REQUEST_S, patience.left_s)):
                    reply = await self._http.send(request)
            except (httpx.RequestError, TimeoutError) as cause:
                if once and not isinstance(cause, _NEVER_SENT):
                    raise no_answer(cause) from cause
                await patience.pause(no_answer(cause))
                continue
            if reply.is_success:
                return _decoded(reply.content, kind)
            error = error_in(reply.status_code, reply.content)
            if error.code not in WORTH_RETRYING or (once and isinstance(error, Unavailable)):
                raise error
            asked_s = reply.headers.get("Retry-After", "")
            await patience.pause(error, int(asked_s) if asked_s.isdecimal() else 0)


def _path(match_id: str) -> str:
    if not is_id(match_id):
        refusal = unknown_match()
        raise Refused(refusal.code, refusal.detail)
    return f"/matches/{match_id}"


def _decoded(body: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, ValueError) as error:
        raise not_wordrace(error) from error
