"""Lets requests in a few at a time, so that a crowd's can't stand between a move and its ack.

The event loop runs all that is ready before it reads any socket again. So one request is let in on
each turn of the loop, from each network in rotation, and more only if turns are slow anyway. Only
so many are inside at once, since a move queues behind each of them in every other process too.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from time import monotonic

from wordrace_shared.contracts.errors import busy
from wordrace_shared.runtime.trouble_log import CrowdLog
from wordrace_shared.runtime.turns import Allowance, Turns

from ..limits import MAX_REQUESTS_WAITING

MOST_INSIDE = 8
# A request that takes longer is waiting for something, and no longer keeps another out.
PLACE_S = 0.08
# However busy the sockets keep the loop, a request gets in this often. One takes far less.
_AT_LEAST_EVERY_S = 0.005
_MOST_IN_A_TURN = 10


class Turnstile:
    def __init__(self) -> None:
        self._waiting: Turns[asyncio.Future[None]] = Turns()
        self._places = Allowance(MAX_REQUESTS_WAITING)
        self._inside: dict[asyncio.Future[None], asyncio.TimerHandle] = {}
        self._turning = False
        self._crowd_log = CrowdLog("work_refused")

    @contextlib.asynccontextmanager
    async def passing(self, origin: str) -> AsyncIterator[None]:
        if self._places.room_for(origin) < 1:
            self._crowd_log.refused("requests", origin=origin)
            raise busy()
        self._waiting.put(origin, turn := asyncio.get_running_loop().create_future())
        self._places.take(origin, 1)
        if not self._turning:
            self._turn(monotonic())
        try:
            try:
                await turn
            finally:
                self._places.give_back(origin, 1)
            yield
        finally:
            self._leave(turn)

    def _turn(self, last_s: float) -> None:
        loop, now_s = asyncio.get_running_loop(), monotonic()
        due = min(1 + int((now_s - last_s) / _AT_LEAST_EVERY_S), _MOST_IN_A_TURN)
        room = min(due, MOST_INSIDE - len(self._inside))
        self._turning = bool(self._waiting) and room > 0
        for _ in range(room):
            if self._waiting and not (turn := self._waiting.take()).done():
                turn.set_result(None)
                self._inside[turn] = loop.call_later(PLACE_S, self._leave, turn)
        if self._turning:
            loop.call_soon(self._turn, now_s)

    def _leave(self, turn: asyncio.Future[None]) -> None:
        if timer := self._inside.pop(turn, None):
            timer.cancel()
            if not self._turning:
                self._turn(monotonic())
