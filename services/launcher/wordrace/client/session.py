"""Sends requests. One is sent again only where doing it twice is the same as doing it once."""

import asyncio
from collections.abc import Mapping
from typing import Self, TypeVar

import httpx
import msgspec

from wordrace_shared.contracts.ids import is_id

from .errors import WORTH_RETRYING, Refused, Unavailable, error_in, no_answer, not_wordrace
from .patience import Patience

T = TypeVar("T")
Query = Mapping[str, object]

# Longer than the gateway takes to give up on the services behind it.
REQUEST_S = 15
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)


class Session:
    """Who is calling, and where. Each group of routes builds on it."""

    def __init__(
        self,
        url: str,
        token: str | None = None,
        *,
        screen_key: str | None = None,
        patience_s: float = 60,
    ) -> None:
        if not url.startswith(("http://", "https://")):
            raise ValueError("Give the server's whole address, such as http://127.0.0.1:8000.")
        if not patience_s > 0:
            raise ValueError("patience_s must be above 0.")
        if token and screen_key:
            raise ValueError("Give a token or a screen key, not both. A screen is a spectator.")
        self.token = token
        self.screen_key = screen_key
        self._api = f"{url.rstrip('/')}/api/v1"
        self._patience_s = patience_s
        self._http = httpx.AsyncClient(timeout=None)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self._http.aclose()

    async def get(self, path: str, kind: type[T], /, **query: object) -> T:
        """Any other read, such as `get("/today", dict)`. A parameter that is None is left out."""
        return await self._ask("GET", f"/{path.lstrip('/')}", kind, query=query)

    def _credentials(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}

    def _read_url(self, path: str, query: Query) -> httpx.URL:
        given = {"key": None if self.token else self.screen_key, **query}
        url = httpx.URL(self._api + path)
        params = {name: value for name, value in given.items() if value is not None}
        return url.copy_merge_params(msgspec.to_builtins(params)) if params else url

    def _socket_url(self, path: str, **query: object) -> str:
        return "ws" + str(self._read_url(f"{path}/ws", query)).removeprefix("http")

    async def _ask(
        self,
        method: str,
        path: str,
        kind: type[T],
        body: object = None,
        *,
        query: Query | None = None,
        once: bool = False,
    ) -> T:
        return decoded(await self._send(method, path, body, query=query, once=once), kind)

    async def _send(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        query: Query | None = None,
        once: bool = False,
        timeout_s: float = REQUEST_S,
    ) -> bytes:
        """With `once`, a request that may have been carried out is not sent again."""
        content = None if body is None else msgspec.json.encode(body)
        headers = self._credentials() | ({"Content-Type": "application/json"} if content else {})
        url = self._read_url(path, query or {}) if method == "GET" else self._api + path
        # Built apart from the session, so that no cookie speaks for a token that was changed.
        request = httpx.Request(method, url, headers=headers, content=content)
        patience = Patience(self._patience_s)
        while True:
            try:
                async with asyncio.timeout(min(timeout_s, patience.left_s)):
                    reply = await self._http.send(request)
            except (httpx.RequestError, TimeoutError) as cause:
                if once and not isinstance(cause, _NEVER_SENT):
                    raise no_answer(cause) from cause
                await patience.pause(no_answer(cause))
                continue
            if reply.is_success:
                return reply.content
            error = error_in(reply.status_code, reply.content)
            if error.code not in WORTH_RETRYING or (once and isinstance(error, Unavailable)):
                raise error
            asked_s = reply.headers.get("Retry-After", "")
            await patience.pause(error, int(asked_s) if asked_s.isdecimal() else 0)


def checked_id(text: str, of: str) -> str:
    """Anything but an id could change which route a path names."""
    if not is_id(text):
        raise Refused(f"unknown_{of}", f"There is no such {of}. Check the link.")
    return text


def decoded(body: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, ValueError) as error:
        raise not_wordrace(error) from error
