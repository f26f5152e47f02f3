"""Sends commands to the game service."""

import asyncio
from collections.abc import Callable
from time import monotonic
from typing import TypeVar

import msgspec
from msgspec import Raw

from ..contracts import subjects
from ..contracts.commands import Command
from ..contracts.errors import Refusal, unavailable
from .bus import Bus, Message
from .heartbeats import Workers
from .rpc import decode_reply, encode

T = TypeVar("T")

ATTEMPT_S = 2.5
PATIENCE_S = 8.0
RETRY_PAUSE_S = 0.2


class GameLink:
    """Call `start` once. Until a worker has been heard, commands go to any that listens."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self.workers = Workers()

    async def start(self) -> None:
        await self.workers.listen(self._bus)

    def send(
        self,
        command: Command,
        on_reply: Callable[[Raw | Refusal], None],
        timeout_s: float = ATTEMPT_S,
    ) -> str:
        """Try once, with no task or future. Silence comes back as the refusal `unavailable`.

        Returns a token for `Bus.forget`, for when the answer has come another way.
        """
        key = command.key
        worker_id = self.workers.owner(key) if key else None

        def take(message: Message | None) -> None:
            outcome: Raw | Refusal
            if message is None:
                if worker_id:
                    self.workers.drop(worker_id)
                outcome = unavailable("The game service")
            else:
                try:
                    outcome = decode_reply(message.data)
                except Refusal as refusal:
                    outcome = refusal
            on_reply(outcome)

        subject = subjects.worker(worker_id) if worker_id else subjects.ANY_WORKER
        return self._bus.call(subject, encode(command), take, timeout_s)

    async def ask(self, command: Command, kind: type[T], patience_s: float = PATIENCE_S) -> T:
        """Try until there is an answer, a real refusal or no patience left."""
        give_up_at = monotonic() + patience_s
        while True:
            outcome = await self._attempt(command, min(ATTEMPT_S, patience_s))
            if not isinstance(outcome, Refusal):
                return msgspec.json.decode(outcome, type=kind)
            if outcome.code != "unavailable" or monotonic() + RETRY_PAUSE_S > give_up_at:
                raise outcome
            await asyncio.sleep(RETRY_PAUSE_S)

    def _attempt(self, command: Command, timeout_s: float) -> asyncio.Future[Raw | Refusal]:
        future: asyncio.Future[Raw | Refusal] = asyncio.get_running_loop().create_future()

        def settle(outcome: Raw | Refusal) -> None:
            if not future.done():
                future.set_result(outcome)

        self.send(command, settle, timeout_s)
        return future
