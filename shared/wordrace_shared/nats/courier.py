"""Carries commands to workers in batches, and takes apart the batches that come back.

One that comes back holds replies, and the changes of matches that this process has asked about.
"""

from collections.abc import Callable
from functools import partial

import structlog

from ..contracts import subjects
from .batches import Batcher, Item, decode_batch, fits
from .bus import Bus, Message, Silence
from .heartbeats import Workers

# NATS says at once that nobody listens. If its word comes later, the commands time out instead.
BOUNCE_S = 0.5

log = structlog.get_logger()


class Courier:
    def __init__(self, bus: Bus, workers: Workers) -> None:
        self._bus, self._workers = bus, workers
        self._address = bus.new_inbox()
        self._batcher = Batcher(bus, self._address, self._send_batch)
        # By subject. The same messages may come on the subject itself, so subscribe to that too.
        self.listeners: dict[str, Callable[[bytes], None]] = {}

    async def start(self) -> None:
        await self._bus.subscribe(self._address, self._take_batch)

    def send(self, worker: str | None, command: bytes, reply_to: str) -> None:
        if worker is None:
            self._bus.post(subjects.ANY_WORKER, command, reply_to)
        elif self._workers.takes_batches(worker) and fits(command):
            self._batcher.add(worker, reply_to, command)
        else:
            self._bus.post(subjects.worker(worker), command, reply_to)

    def _send_batch(self, worker: str, batch: bytes, items: list[Item]) -> None:
        self._bus.call(subjects.worker(worker), batch, partial(self._bounced, items), BOUNCE_S)

    def _bounced(self, items: list[Item], heard: Message | Silence) -> None:
        if heard is Silence.NOBODY_LISTENS or heard is Silence.TOO_MANY_CALLS:
            for reply_to, _ in items:
                self._bus.answer(reply_to, heard)

    def _take_batch(self, message: Message) -> None:
        for subject, data in decode_batch(message.data).items:
            try:
                if hear := self.listeners.get(subject):
                    hear(data)
                else:
                    self._bus.answer(subject, data)
            except Exception:
                log.exception("handler_failed", subject=subject)
