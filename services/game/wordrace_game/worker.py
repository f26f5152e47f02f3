"""Takes commands off NATS. It serves each once, however many copies come, and none too late."""

from collections.abc import Awaitable, Callable

import msgspec
import structlog

from wordrace_shared.contracts.errors import busy
from wordrace_shared.nats.bus import Bus, Message
from wordrace_shared.nats.rpc import as_refusal, encode_answer, encode_refusal
from wordrace_shared.runtime.tasks import Tasks

from . import metrics
from .handlers import NO_REPLY, ServedCommand
from .share import current_origin
from .store.expiry import Expired, Expiry, current_expiry

MAX_COMMANDS = 20_000

_decode: Callable[[bytes], ServedCommand] = msgspec.json.Decoder(ServedCommand).decode


class Worker:
    def __init__(self, bus: Bus, answer: Callable[[ServedCommand], Awaitable[object]]) -> None:
        self._bus = bus
        self._answer = answer
        # By reply subject, which every copy of a command shares.
        self._serving: dict[str, Expiry] = {}
        self.tasks = Tasks()

    def take(self, message: Message) -> None:
        """Tasks start in order and a match's lock is fair, so its commands keep their order."""
        reply = message.reply
        try:
            command = _decode(message.data)
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            self._reply(reply, encode_refusal(as_refusal(error)))
            return
        if expiry := self._serving.get(reply):
            expiry.extend(command.expires_at_ms)
        elif len(self.tasks) >= MAX_COMMANDS:
            self._reply(reply, encode_refusal(busy()))
        else:
            expiry = Expiry(command.expires_at_ms)
            if reply:
                self._serving[reply] = expiry
            self.tasks.spawn(self._serve(command, expiry, reply))

    async def _serve(self, command: ServedCommand, expiry: Expiry, reply: str) -> None:
        current_expiry.set(expiry)
        current_origin.set(command.origin)
        try:
            expiry.check()
            answer = await self._answer(command)
            if answer is not NO_REPLY:
                self._reply(reply, encode_answer(answer))
        except Expired:
            # No reply: its sender may be waiting at that subject for another worker's.
            metrics.EXPIRED.inc()
        except Exception as error:
            with structlog.contextvars.bound_contextvars(match_id=getattr(command, "match_id", "")):
                self._reply(reply, encode_refusal(as_refusal(error)))
        finally:
            self._serving.pop(reply, None)

    def _reply(self, subject: str, data: bytes) -> None:
        if subject:
            self._bus.post(subject, data)
