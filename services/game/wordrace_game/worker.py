"""Takes commands off NATS. It serves none too late, and no copy of one that it is serving."""

import asyncio
import contextlib
import contextvars
from collections.abc import Awaitable, Callable
from typing import Protocol

import msgspec
import structlog

from wordrace_shared.contracts.errors import busy
from wordrace_shared.nats.batches import decode_batch, is_batch
from wordrace_shared.nats.bus import Message
from wordrace_shared.nats.rpc import as_refusal, encode_answer, encode_refusal
from wordrace_shared.runtime.callbacks import Done
from wordrace_shared.runtime.tasks import Tasks

from . import metrics
from .handlers import NO_REPLY, ServedCommand
from .outbox import Outbox
from .share import current_origin
from .store.expiry import Expired, Expiry, current_expiry

MAX_COMMANDS = 20_000
DRAIN_TICK_S = 0.01

_decode: Callable[[bytes], ServedCommand] = msgspec.json.Decoder(ServedCommand).decode


class Serve(Protocol):
    def __call__(
        self, c: ServedCommand, sender: str, done: Done[object]
    ) -> Awaitable[object] | None:
        """Return what will give the answer, or else see that `done` is given it."""


class Worker:
    def __init__(self, outbox: Outbox, serve: Serve) -> None:
        self._outbox = outbox
        self._serve = serve
        # By reply subject, which every copy of a command shares.
        self._serving: dict[str, Expiry] = {}
        self._count = 0
        self._tasks = Tasks()

    def take(self, message: Message) -> None:
        if not is_batch(message.data):
            self._take("", message.reply, message.data)
            return
        batch = decode_batch(message.data)
        for reply, data in batch.items:
            self._take(batch.sender, reply, data)

    async def close(self, grace_s: float = 0) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(grace_s):
                while self._count:
                    await asyncio.sleep(DRAIN_TICK_S)
        await self._tasks.close()

    def _take(self, sender: str, reply: str, data: bytes) -> None:
        try:
            command = _decode(data)
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            self._outbox.send(sender, reply, encode_refusal(as_refusal(error)))
            return
        if expiry := self._serving.get(reply):
            expiry.extend(command.expires_at_ms)
        elif self._count >= MAX_COMMANDS:
            self._outbox.send(sender, reply, encode_refusal(busy()))
        else:
            contextvars.Context().run(self._begin, command, sender, reply)

    def _begin(self, command: ServedCommand, sender: str, reply: str) -> None:
        def done(outcome: object) -> None:
            self._count -= 1
            self._serving.pop(reply, None)
            if outcome is not NO_REPLY and (data := _encoded(command, outcome)):
                self._outbox.send(sender, reply, data)

        expiry = Expiry(command.expires_at_ms)
        current_expiry.set(expiry)
        current_origin.set(command.origin)
        self._count += 1
        if reply:
            self._serving[reply] = expiry
        try:
            expiry.check()
            answering = self._serve(command, sender, done)
        except Exception as error:
            done(error)
        else:
            if answering is not None:
                self._tasks.spawn(_passed_on(answering, done), contextvars.copy_context())


async def _passed_on(answering: Awaitable[object], done: Done[object]) -> None:
    try:
        outcome = await answering
    except Exception as error:
        outcome = error
    done(outcome)


def _encoded(command: ServedCommand, outcome: object) -> bytes | None:
    try:
        if isinstance(outcome, Exception):
            raise outcome
        return encode_answer(outcome)
    except Expired:
        # No reply: its sender may be waiting at that subject for another worker's.
        metrics.EXPIRED.inc()
        return None
    except Exception as error:
        with structlog.contextvars.bound_contextvars(match_id=getattr(command, "match_id", "")):
            return encode_refusal(as_refusal(error))
