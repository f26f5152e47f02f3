"""Makes records and replays. Each plays its match again, so only so many are made at once."""

import asyncio

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.wire.records import Record

from ..match import records
from ..match.state import Match
from ..rules.game import Fields
from ..rules.work import T, Work
from ..slices import in_slices

# This is about two seconds of work, however it is split among matches.
MAX_MOVES_WAITING = 20_000
MAX_AT_ONCE = 2


class Replays:
    def __init__(self) -> None:
        self._turns = asyncio.Semaphore(MAX_AT_ONCE)
        self._moves_waiting = 0

    async def record(self, match: Match) -> Record:
        return await self._in_turn(match, records.record(match))

    async def page(self, match: Match, cursor: str | None) -> Fields:
        return await self._in_turn(match, records.replay(match, cursor))

    async def _in_turn(self, match: Match, work: Work[T]) -> T:
        if self._moves_waiting >= MAX_MOVES_WAITING:
            raise Refusal(429, "rate_limited", "Many replays are being made. Try again shortly.")
        self._moves_waiting += match.version
        try:
            async with self._turns:
                return await in_slices(work)
        finally:
            self._moves_waiting -= match.version
