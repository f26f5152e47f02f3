"""Finds the running services by what each says on NATS."""

import asyncio

import msgspec

from wordrace_gateway.backend import peers
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.projectors import Heartbeat
from wordrace_shared.nats.bus import Bus, Message


async def gateways(bus: Bus, periods: float) -> list[peers.Audiences]:
    """Each tells the others of its spectators once in a period of a few seconds."""
    heard: dict[str, peers.Audiences] = {}

    def hear(message: Message) -> None:
        audiences = msgspec.json.decode(message.data, type=peers.Audiences)
        heard[audiences.sender] = audiences

    await bus.subscribe(peers.AUDIENCES, hear)
    await asyncio.sleep(periods * peers.AUDIENCE_PERIOD_S)
    return list(heard.values())


async def projectors(bus: Bus, seconds: float) -> list[Heartbeat]:
    """A leaderboard service of the first release sends no heartbeat."""
    heard: dict[str, Heartbeat] = {}

    def hear(message: Message) -> None:
        beat = msgspec.json.decode(message.data, type=Heartbeat)
        heard[beat.sender] = beat

    await bus.subscribe(subjects.PROJECTORS, hear)
    await asyncio.sleep(seconds)
    return list(heard.values())
