"""Sends commands to the game service, and keeps trying until they are answered.

Each copy of a command that is sent expires after `LEASE_S`. Shortly before then:

- If the worker's heartbeats still come, it is only slow, or the message was lost. It is sent the
  command again. A worker knows a copy by its reply subject, so it extends the expiry of the work
  that it is doing, and does not start that work twice.
- If they have stopped, the link waits for the expiry, and only then turns to another worker. So a
  worker that was paused can't act on the command after the other has.

It waits in the same way whenever it must change worker with a copy unaccounted for.
"""

from collections.abc import Callable
from time import monotonic
from typing import Any

from msgspec import Raw
from msgspec.structs import replace

from ..contracts.commands import Command
from ..contracts.errors import Refusal, busy, unavailable
from ..runtime.callbacks import called_back
from .bus import Bus, Message, Silence
from .courier import Courier
from .heartbeats import HEARTBEAT_S, Workers
from .rpc import decode_reply, encode

LEASE_S = 2.5
RENEW_AFTER_S = 2.0
PATIENCE_S = 8.0
RETRY_PAUSE_S = 0.1
# A worker that has missed two heartbeats may be paused, so its lease is not renewed.
_RECENTLY_S = 2.5 * HEARTBEAT_S

OnOutcome = Callable[[Raw | Refusal], None]


class Delivery:
    """One command on its way. Every move is one, so it makes no task or future."""

    __slots__ = (
        "_bus",
        "_command",
        "_courier",
        "_expires_at_s",
        "_give_up_at_s",
        "_on_outcome",
        "_reply_to",
        "_unanswered",
        "_worker",
        "_workers",
    )

    def __init__(
        self,
        bus: Bus,
        workers: Workers,
        courier: Courier,
        command: Command[Any],
        on_outcome: OnOutcome,
        patience_s: float,
    ) -> None:
        self._bus, self._workers, self._courier, self._command = bus, workers, courier, command
        self._on_outcome: OnOutcome | None = on_outcome
        self._give_up_at_s = monotonic() + patience_s
        self._reply_to = bus.new_reply_subject()
        # How many copies the present worker may have, and may still act on.
        self._unanswered = 0
        self._send_to(self._owner())

    def cancel(self) -> None:
        """Stop waiting. The command may still be carried out, until its last copy expires."""
        self._on_outcome = None
        self._bus.forget(self._reply_to)

    def _owner(self) -> str | None:
        return self._workers.owner(self._command.key or self._reply_to)

    def _send_to(self, worker: str | None) -> None:
        now_ms = self._workers.time_ms(worker)
        self._worker, self._expires_at_s = worker, monotonic() + LEASE_S
        self._unanswered += self._bus.connected
        self._command = copy = replace(
            self._command,
            issued_at_ms=self._command.issued_at_ms or now_ms,
            expires_at_ms=now_ms + int(LEASE_S * 1000),
        )
        if self._bus.expect(self._reply_to, self._sent, RENEW_AFTER_S):
            self._courier.send(worker, encode(copy), self._reply_to)

    def _sent(self, heard: Message | Silence) -> None:
        if not isinstance(heard, Silence):
            self._answered(heard)
        elif heard is Silence.TOO_MANY_CALLS:
            self._finish(busy())
        elif heard is not Silence.TIMED_OUT:
            if heard is Silence.NOBODY_LISTENS:
                self._unanswered -= 1
                self._workers.drop(self._worker or "")
            self._retry_soon(unavailable("The game service"))
        elif self._worker_lives() and self._has_patience():
            self._send_to(self._worker)
        else:
            self._wait_for_expiry()

    def _wait_for_expiry(self) -> None:
        self._bus.wait(self._reply_to, self._expired, self._expires_at_s - monotonic())

    def _expired(self, heard: Message | Silence) -> None:
        if not isinstance(heard, Silence):
            self._answered(heard)
            return
        if monotonic() < self._expires_at_s:  # A reconnection cut the wait short.
            self._wait_for_expiry()
            return
        self._unanswered = 0
        if self._worker and not self._worker_lives():
            self._workers.drop(self._worker)
        if self._has_patience():
            self._send_to(self._owner())
        else:
            self._finish(unavailable("The game service"))

    def _answered(self, reply: Message) -> None:
        try:
            outcome: Raw | Refusal = decode_reply(reply.data)
        except Refusal as refusal:
            outcome = refusal
        if isinstance(outcome, Refusal) and outcome.code == "unavailable":
            self._unanswered -= 1
            self._retry_soon(outcome)
        else:
            self._finish(outcome)

    def _retry_soon(self, or_else: Refusal) -> None:
        if self._has_patience():
            self._bus.wait(self._reply_to, self._paused, RETRY_PAUSE_S)
        else:
            self._finish(or_else)

    def _paused(self, heard: Message | Silence) -> None:
        owner = self._owner()
        if not isinstance(heard, Silence):
            self._answered(heard)
        elif self._unanswered <= 0 or (owner and owner == self._worker):
            self._send_to(owner)
        else:
            self._wait_for_expiry()

    def _worker_lives(self) -> bool:
        return self._worker is not None and self._workers.heard(self._worker, _RECENTLY_S)

    def _has_patience(self) -> bool:
        return monotonic() + RETRY_PAUSE_S < self._give_up_at_s

    def _finish(self, outcome: Raw | Refusal) -> None:
        on_outcome, self._on_outcome = self._on_outcome, None
        if on_outcome is not None:
            on_outcome(outcome)


class GameLink:
    """Call `start` once. Until a worker has been heard, commands go to any that listens."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self.workers = Workers()
        self.courier = Courier(bus, self.workers)

    async def start(self) -> None:
        await self.courier.start()
        await self.workers.listen(self._bus)

    def time_ms(self, key: str) -> int:
        """The `issued_at_ms` for a command with this key that can't be sent just yet."""
        return self.workers.time_ms(self.workers.owner(key))

    def send(self, command: Command[Any], on_outcome: OnOutcome, patience_s: float = 0) -> Delivery:
        """With no patience it tries once. Silence comes back as the refusal `unavailable`."""
        return Delivery(self._bus, self.workers, self.courier, command, on_outcome, patience_s)

    def tell(self, command: Command[Any]) -> None:
        """Try once, and ignore the outcome."""
        self.send(command, lambda _: None)

    async def ask_json(self, command: Command[Any], patience_s: float = PATIENCE_S) -> Raw:
        """The reply as it came. A refusal is raised."""
        return await called_back(lambda done: self.send(command, done, patience_s))
