"""All that the gateway does on NATS. Replies are JSON, and a refusal is raised or passed on."""

from collections.abc import Callable
from typing import Any

from wordrace_shared.bus import Bus
from wordrace_shared.game_link import GameLink
from wordrace_shared.rpc import ask_leaderboard

from wordrace_shared.commands import Command
from wordrace_shared.errors import Refusal
from wordrace_shared.queries import Query

Unsubscribe = Callable[[], None]


class Backend:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._game = GameLink(bus)

    @classmethod
    async def connect(cls, url: str) -> "Backend":
        return cls(await Bus.connect(url, "gateway"))

    async def close(self) -> None:
        """What has been posted is sent first."""
        await self._bus.close()

    @property
    def connected(self) -> bool:
        return self._bus.connected

    def on_reconnect(self, callback: Callable[[], None]) -> None:
        self._bus.on_reconnect(callback)

    def post(self, subject: str, data: bytes) -> None:
        self._bus.post(subject, data)

    def subscribe(self, subject: str, hear: Callable[[bytes], None]) -> Unsubscribe:
        """It reaches the server before any command from a task that is started later."""
        return self._bus.subscribe(subject, lambda message: hear(message.data)).cancel

    async def query(self, query: Query) -> bytes:
        return await ask_leaderboard(self._bus, query)

    async def ask(self, command: Command) -> bytes:
        return await self._game.ask(command)

    def send(self, command: Command, replied: Callable[[bytes | Refusal], None]) -> Any:
        """One try. Unless its ticket is settled, `replied` is called once, on a later tick."""
        return self._game.send(command, replied)

    def settle(self, ticket: Any) -> None:
        self._game.settle(ticket)

    def tell(self, command: Command) -> None:
        self._game.send(command, lambda _: None)
