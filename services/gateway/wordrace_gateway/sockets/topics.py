"""A topic is anything that sockets can follow: a match, a leaderboard.

A gateway holds a topic, and one NATS subscription for it, for as long as any socket follows it.
"""

import asyncio
import heapq
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import msgspec

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.runtime.tasks import Tasks
from wordrace_shared.wire.frames import Ping

from ..backend.services import Unsubscribe
from ..decoding import AnyMove
from .viewer import Viewer

_TICK_S = 0.25
_MAX_CHECKS_A_TICK = 250


class Topic(ABC):
    # The frames that its sockets may send. A ping never reaches the topic itself.
    incoming: msgspec.json.Decoder[Any] = msgspec.json.Decoder(AnyMove | Ping)

    def __init__(self, subject: str) -> None:
        self.subject = subject

    @property
    @abstractmethod
    def empty(self) -> bool: ...

    @abstractmethod
    def add(self, viewer: Viewer) -> None: ...

    @abstractmethod
    def remove(self, viewer: Viewer) -> None: ...

    @abstractmethod
    def hear(self, data: bytes) -> None:
        """A message has come on the subject."""

    @abstractmethod
    def refresh(self) -> None:
        """Messages may have been lost, so bring every viewer up to date."""

    def receive(self, viewer: Viewer, frame: Any) -> None:
        """Act on one of the `incoming` frames, or raise `Refusal`."""
        raise Refusal(401, "unauthorized", "To move, open a match's socket with a token.")

    def left(self, viewer: Viewer) -> None:
        """A viewer has been removed because it left, and not because this gateway is stopping."""
        return

    def tick(self, now_s: float) -> float | None:
        """Runs a few times a second. To have `check` called, return how long it has been due."""
        return None

    async def check(self) -> None:
        return


T = TypeVar("T", bound=Topic)


class Topics:
    def __init__(self, subscribe: Callable[[str, Callable[[bytes], None]], Unsubscribe]) -> None:
        # A gateway that is stopping expects its sockets to come back through another.
        self.stopping = False
        self._subscribe = subscribe
        self._held: dict[str, tuple[Topic, Unsubscribe]] = {}
        self._checks = Tasks()

    def enter(self, topic: Topic, viewer: Viewer) -> Topic:
        """Returns the topic that is already held for that subject, if there is one."""
        if topic.subject not in self._held:
            self._held[topic.subject] = (topic, self._subscribe(topic.subject, topic.hear))
        held, _ = self._held[topic.subject]
        held.add(viewer)
        return held

    def leave(self, topic: Topic, viewer: Viewer) -> None:
        topic.remove(viewer)
        if not self.stopping:
            topic.left(viewer)
        if topic.empty:
            _, unsubscribe = self._held.pop(topic.subject)
            unsubscribe()

    def find(self, subject: str) -> Topic | None:
        return self._held[subject][0] if subject in self._held else None

    def of_kind(self, kind: type[T]) -> Iterator[T]:
        return (topic for topic, _ in self._held.values() if isinstance(topic, kind))

    def refresh_all(self) -> None:
        for topic, _ in self._held.values():
            topic.refresh()

    async def keep_checking(self) -> None:
        while True:
            await asyncio.sleep(_TICK_S)
            now_s = time.monotonic()
            due = [
                (overdue_s, topic)
                for topic, _ in self._held.values()
                if (overdue_s := topic.tick(now_s)) is not None
            ]
            for _, topic in heapq.nlargest(_MAX_CHECKS_A_TICK, due, key=lambda each: each[0]):
                self._checks.spawn(topic.check())
