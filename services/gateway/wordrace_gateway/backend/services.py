"""The other services, as the gateway uses them."""

import asyncio
from collections.abc import Callable
from typing import Any

import msgspec

from wordrace_shared.contracts.commands import Command
from wordrace_shared.contracts.queries import Query
from wordrace_shared.contracts.requests import Reply, Request, reply_type
from wordrace_shared.nats.bus import Bus, Subscription
from wordrace_shared.nats.game_link import PATIENCE_S, GameLink
from wordrace_shared.nats.rpc import ask_leaderboard
from wordrace_shared.runtime.tasks import Tasks

Unsubscribe = Callable[[], None]


class Services:
    def __init__(self, bus: Bus) -> None:
        self.bus = bus
        self.game = GameLink(bus)
        self._tasks = Tasks()

    async def ask_json(self, request: Request[Any], patience_s: float = PATIENCE_S) -> bytes:
        """Send a command or a query, and return its reply as it came. A refusal is raised."""
        if isinstance(request, Command):
            return bytes(await self.game.ask_json(request, patience_s))
        assert isinstance(request, Query)
        return bytes(await ask_leaderboard(self.bus, request))

    async def ask(self, request: Request[Reply]) -> Reply:
        reply: Reply = msgspec.json.decode(await self.ask_json(request), type=reply_type(request))
        return reply

    def subscribe(self, subject: str, hear: Callable[[bytes], None]) -> Unsubscribe:
        """For callers that can't wait. It is sent before any command of a task started later."""
        subscribing = asyncio.create_task(self.bus.subscribe(subject, lambda got: hear(got.data)))
        self.game.courier.listeners[subject] = hear

        def unsubscribe() -> None:
            del self.game.courier.listeners[subject]
            self._tasks.spawn(_close(subscribing))

        return unsubscribe


async def _close(subscribing: asyncio.Task[Subscription]) -> None:
    await (await subscribing).close()
