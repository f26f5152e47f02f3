"""Finds the running services by what each has always said on NATS, whatever its release."""

import asyncio

import msgspec

from wordrace_gateway.backend import peers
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
