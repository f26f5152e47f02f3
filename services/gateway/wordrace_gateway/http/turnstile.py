"""Lets requests in a few at a time, so that a crowd's can't stand between a move and its ack.

The event loop runs all that is ready before it reads any socket again. So one request is let in on
each turn of the loop, from each network in rotation, and more only if turns are slow anyway.
"""

import asyncio
from time import monotonic

from wordrace_shared.contracts.errors import busy
from wordrace_shared.runtime.trouble_log import CrowdLog
from wordrace_shared.runtime.turns import Allowance, Turns

from ..limits import MAX_REQUESTS_WAITING

# However busy the sockets keep the loop, a request gets in this often. One takes far less.
_AT_LEAST_EVERY_S = 0.005
_MOST_IN_A_TURN = 10


class Turnstile:
    def __init__(self) -> None:
        self._waiting: Turns[asyncio.Future[None]] = Turns()
        self._places = Allowance(MAX_REQUESTS_WAITING)
        self._turning = False
        self._crowd_log = CrowdLog("work_refused")

    async def wait(self, origin: str) -> None:
        loop = asyncio.get_running_loop()
        if not self._turning:
            self._turning = True
            loop.call_soon(self._turn, monotonic())
            return
        if self._places.room_for(origin) < 1:
            self._crowd_log.refused("requests", origin=origin)
            raise busy()
        self._waiting.put(origin, turn := loop.create_future())
        self._places.take(origin, 1)
        try:
            await turn
        finally:
            self._places.give_back(origin, 1)

    def _turn(self, last_s: float) -> None:
        now_s, self._turning = monotonic(), bool(self._waiting)
        for _ in range(min(1 + int((now_s - last_s) / _AT_LEAST_EVERY_S), _MOST_IN_A_TURN)):
            if self._waiting and not (turn := self._waiting.take()).done():
                turn.set_result(None)
        if self._turning:
            asyncio.get_running_loop().call_soon(self._turn, now_s)
