"""Reads pages of leaderboards a few at a time, and once for all who want the same page.

A request joins only a read that has yet to begin. One that is under way may have missed the change
that the request came for.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import msgspec

from wordrace_shared.contracts.errors import Refusal, busy
from wordrace_shared.contracts.queries import Query
from wordrace_shared.runtime.tasks import Tasks
from wordrace_shared.runtime.trouble_log import CrowdLog
from wordrace_shared.runtime.turns import Allowance, Turns

from ..limits import MAX_BOARDS_WAITING

MAX_AT_ONCE = 3
MAX_WAIT_S = 15


class BoardReads:
    def __init__(self, read: Callable[[Query[Any]], Awaitable[object]]) -> None:
        self._read = read
        self._waiting: dict[Query[Any], asyncio.Future[bytes | Exception]] = {}
        self._turns: Turns[tuple[str, Query[Any], float]] = Turns()
        self._places = Allowance(MAX_BOARDS_WAITING)
        self._readers = 0
        self._tasks = Tasks()
        self._crowd_log = CrowdLog("work_refused")

    async def page(self, query: Query[Any], origin: str) -> bytes:
        if (page := self._waiting.get(query)) is None:
            if self._places.room_for(origin) < 1:
                raise self._refusal(origin)
            loop = asyncio.get_running_loop()
            page = self._waiting[query] = loop.create_future()
            self._places.take(origin, 1)
            self._turns.put(origin, (origin, query, loop.time() + MAX_WAIT_S))
            if self._readers < MAX_AT_ONCE:
                self._readers += 1
                self._tasks.spawn(self._keep_reading())
        outcome = await asyncio.shield(page)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def _keep_reading(self) -> None:
        while self._turns:
            origin, query, by_s = self._turns.take()
            self._places.give_back(origin, 1)
            page = self._waiting.pop(query)
            try:
                if asyncio.get_running_loop().time() > by_s:
                    raise self._refusal(origin)
                page.set_result(msgspec.json.encode(await self._read(query)))
            except Exception as error:
                page.set_result(error)
        self._readers -= 1

    def _refusal(self, origin: str) -> Refusal:
        self._crowd_log.refused("leaderboards", origin=origin)
        return busy()
