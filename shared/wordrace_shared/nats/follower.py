"""Reads a stream in order from a sequence, through an ephemeral consumer.

The caller's own position is the only cursor. After a gap, a reconnect or a silence the consumer is
made again from there, so no message comes twice, and none is skipped that NATS can read.
"""

import asyncio
import contextlib
from time import monotonic
from typing import Self

import structlog
from msgspec import Struct

from ..contracts import formats
from ..contracts.ids import new_id
from ..contracts.subjects import DUE_STREAM
from . import streams
from .bus import Bus, Message, Subscription, status_of
from .rpc import encode
from .streams import Stored
from .unreadable import next_readable

# A consumer says what its process can read, for `wordrace switch-on` to see.
FORMATS_KEY = "wordrace_formats"
BATCH = 250
PULL_S = 2
_SECOND_NS = 1_000_000_000
# It waits for one message, and ends as soon as no more are ready. So while the caller is away,
# messages gather in the server, and wake neither it nor us one by one.
_PULL = encode({"batch": BATCH, "expires": PULL_S * _SECOND_NS, "no_wait": True})
_PULL_ENDED = ("404", "408")

log = structlog.get_logger()


class _Made(Struct):
    num_pending: int = 0


class Follower:
    """Use it as `async with Follower(...) as follower`. It holds one batch at most.

    `position` is the sequence of the last message that has arrived, and `pending` is how many
    more the server had at that time. `restarts` counts the consumers made: when it rises, the
    stream may have been replaced.
    """

    def __init__(self, bus: Bus, stream: str, after: int = 0, subject: str = "") -> None:
        self._bus = bus
        self._stream = stream
        self._subject = subject
        self._inbox = ""
        self._subscription: Subscription | None = None
        self._consumer = ""
        self._healthy = False
        self._epoch = 0
        self._delivered = 0
        self._owed = 0
        self._answer_by = 0.0
        # The server has more than it has sent, and whether a pull has ended in spite of that.
        self._more = self._stalled = False
        self._buffer: list[Stored] = []
        self._woken = asyncio.Event()
        self.position = after
        self.pending = 0
        self.restarts = 0
        # How many messages it had to pass over, by the sequence at which it went on.
        self.unreadable: dict[int, int] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._drop_consumer()

    async def take(self, wait_s: float) -> list[Stored]:
        """The messages that have arrived, waiting up to `wait_s` for one. May raise `NoReply`."""
        give_up_at = monotonic() + wait_s
        while not self._buffer:
            if self._stalled:
                await self._pass_unreadable()
            silent = self._owed and monotonic() > self._answer_by
            if silent or not self._healthy or self._epoch != self._bus.epoch:
                await self._make_consumer()
            if not self._owed:
                self._pull()
            self._woken.clear()
            left_s = max(0.0, min(give_up_at - monotonic(), 0.5))
            timer = asyncio.get_running_loop().call_later(left_s, self._woken.set)
            try:
                await self._woken.wait()
            finally:
                timer.cancel()
            if monotonic() >= give_up_at:
                break
        taken, self._buffer = self._buffer, []
        if self._healthy and self.pending and not (self._owed or self._stalled):
            self._pull()  # The server reads ahead while the caller works.
        return taken

    async def _pass_unreadable(self) -> None:
        found = await next_readable(self._bus, self._stream, self.position)
        self._stalled = False
        # Messages may have come meanwhile.
        if found and found.sequence > self.position:
            if (passed := found.sequence - 1 - self.position) and self._stream != DUE_STREAM:
                log.error("entries_unreadable", stream=self._stream, count=passed)
                self.unreadable[found.sequence] = passed
            self.position, self._healthy = found.sequence - 1, False

    def _pull(self) -> None:
        self._owed = BATCH
        self._answer_by = monotonic() + PULL_S + 2
        subject = f"$JS.API.CONSUMER.MSG.NEXT.{self._stream}.{self._consumer}"
        self._bus.post(subject, _PULL, self._inbox)

    async def _drop_consumer(self) -> None:
        self._healthy = False
        if self._subscription is not None:
            subscription, self._subscription = self._subscription, None
            path = f"$JS.API.CONSUMER.DELETE.{self._stream}.{self._consumer}"
            self._bus.call(path, b"", lambda _: None, timeout_s=1)
            await subscription.close()

    async def _make_consumer(self) -> None:
        await self._drop_consumer()
        self._consumer, self._inbox = new_id(), self._bus.new_inbox()
        self._delivered = self._owed = 0
        self._epoch = self._bus.epoch
        self.restarts += 1
        self._subscription = await self._bus.subscribe(self._inbox, self._arrive)
        config = {
            "name": self._consumer,
            "deliver_policy": "by_start_sequence",
            "opt_start_seq": self.position + 1,
            "filter_subject": self._subject,
            "ack_policy": "none",
            "mem_storage": True,
            "num_replicas": 1,
            "inactive_threshold": 30 * _SECOND_NS,
            "metadata": {FORMATS_KEY: formats.NEWEST.label},
        }
        path = f"CONSUMER.CREATE.{self._stream}.{self._consumer}"
        request = {"stream_name": self._stream, "config": config}
        self._more = (await streams.api(self._bus, path, request, _Made)).num_pending > 0
        self._healthy = True

    def _arrive(self, message: Message) -> None:
        if not self._healthy:
            return
        self._woken.set()
        if not message.reply:
            self._stalled = self._more and self._owed == BATCH and not self._subject
            self._owed = 0
            self._healthy = status_of(message) in _PULL_ENDED
            return
        self._healthy = False
        with contextlib.suppress(ValueError):
            # $JS.ACK.stream.consumer.deliveries.sequence.consumer_sequence.time.pending, and the
            # longer form has a domain and an account before the stream.
            tokens = message.reply.split(".")
            sequence, delivered, _, pending = tokens[5:9] if len(tokens) == 9 else tokens[7:11]
            self._healthy = int(delivered) == self._delivered + 1
        if self._healthy:
            self._delivered += 1
            self._owed, self._more = max(0, self._owed - 1), int(pending) > 0
            # A server whose copy is behind starts a new consumer early.
            if int(sequence) > self.position:
                self.position, self.pending = int(sequence), int(pending)
                self._buffer.append(Stored(self.position, message.subject, message.data))
