"""The other services, as the gateway uses them: it passes their replies on as JSON."""

import asyncio
from collections.abc import Callable

from msgspec import Raw

from wordrace_shared.contracts.commands import Command
from wordrace_shared.contracts.queries import Query
from wordrace_shared.nats.bus import Bus, Subscription
from wordrace_shared.nats.game_link import GameLink
from wordrace_shared.nats.rpc import ask_leaderboard
from wordrace_shared.runtime.tasks import Tasks

Unsubscribe = Callable[[], None]


class Backend:
    def __init__(self, bus: Bus) -> None:
        self.bus = bus
        self.game = GameLink(bus)
        self._tasks = Tasks()

    async def ask(self, command: Command) -> bytes:
        return bytes(await self.game.ask(command, Raw))

    def tell(self, command: Command) -> None:
        self.game.send(command, lambda _: None)

    async def query(self, query: Query) -> bytes:
        return bytes(await ask_leaderboard(self.bus, query, Raw))

    def subscribe(self, subject: str, hear: Callable[[bytes], None]) -> Unsubscribe:
        """For callers that can't wait. It is sent before any command of a task started later."""
        subscribing = asyncio.create_task(self.bus.subscribe(subject, lambda got: hear(got.data)))
        return lambda: self._tasks.spawn(_close(subscribing))


async def _close(subscribing: asyncio.Task[Subscription]) -> None:
    await (await subscribing).close()
