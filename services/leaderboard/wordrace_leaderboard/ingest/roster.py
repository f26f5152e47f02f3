"""Shares the log's partitions among the processes that are able to project.

They may disagree for a moment. Then a partition waits, or is read twice, and its cursor still lets
each entry count once.
"""

import asyncio
from collections.abc import Callable
from time import monotonic
from typing import NoReturn

import msgspec

from wordrace_shared.contracts import formats, subjects
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.contracts.projectors import HEARTBEAT_S, Heartbeat
from wordrace_shared.nats.bus import Bus, Message
from wordrace_shared.nats.rpc import encode

SILENCE_S = 2.0
MAX_OTHERS = 1024

_decode = msgspec.json.Decoder(Heartbeat).decode


class Roster:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._id = new_id()
        self._heard_at_s: dict[str, float] = {}

    async def keep_announcing(self, able: Callable[[], bool]) -> NoReturn:
        await self._bus.subscribe(subjects.PROJECTORS, self._hear)
        try:
            while True:
                self._announce(able())
                await asyncio.sleep(HEARTBEAT_S)
        finally:
            self._announce(able=False)

    def share(self, partitions: int) -> range:
        everyone = sorted([self._id, *self._others()])
        return range(everyone.index(self._id), partitions, len(everyone))

    def _others(self) -> dict[str, float]:
        since_s = monotonic() - SILENCE_S
        return {other: at_s for other, at_s in self._heard_at_s.items() if at_s > since_s}

    def _announce(self, able: bool) -> None:
        self._bus.post(subjects.PROJECTORS, encode(Heartbeat(self._id, formats.NEWEST.label, able)))

    def _hear(self, message: Message) -> None:
        beat = _decode(message.data)
        self._heard_at_s = others = self._others()
        others.pop(beat.sender, None)
        if beat.able and beat.sender != self._id and len(others) < MAX_OTHERS:
            others[beat.sender] = monotonic()
