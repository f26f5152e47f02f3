"""The aggregates that a worker holds in memory, each with the queue that orders its commands."""

from collections.abc import Callable
from typing import Generic

from wordrace_shared.contracts.errors import busy
from wordrace_shared.log.interface import START
from wordrace_shared.runtime.recent import Recent

from ..aggregate import S

MAX_WAITING_COMMANDS = 256


class Slot(Generic[S]):
    """One key's state, as of `bookmark`. `at_ms` is the time of its last entry.

    Once it is `vouched` for, the witness isn't asked about it again.
    """

    __slots__ = ("at_ms", "bookmark", "state", "users", "vouched", "waiting")

    def __init__(self) -> None:
        # One of its users is at work. These start the others, in order.
        self.waiting: list[Callable[[], None]] = []
        self.users = 0
        self.forget()

    def forget(self) -> None:
        self.state: S | None = None
        self.bookmark = START
        self.at_ms = 0
        self.vouched = False


class Cache(Generic[S]):
    """A slot that is in use is never dropped. Of the rest, the least recently used goes first."""

    def __init__(self, max_open: int, max_settled: int) -> None:
        self._in_use: dict[str, Slot[S]] = {}
        self._open: Recent[str, Slot[S]] = Recent(max_open)
        self._settled: Recent[str, Slot[S]] = Recent(max_settled)

    def __len__(self) -> int:
        return len(self._in_use) + len(self._open) + len(self._settled)

    def peek(self, key: str) -> S | None:
        slot = self._in_use.get(key) or self._open.get(key) or self._settled.get(key)
        return slot.state if slot else None

    def take(self, key: str) -> Slot[S]:
        slot = self._in_use.get(key) or self._open.drop(key) or self._settled.drop(key)
        if slot is None:
            slot = Slot()
        if slot.users >= MAX_WAITING_COMMANDS:
            raise busy()
        slot.users += 1
        self._in_use[key] = slot
        return slot

    def put_back(self, key: str, slot: Slot[S], *, settled: bool) -> None:
        slot.users -= 1
        if slot.users:
            return
        del self._in_use[key]
        if slot.state is not None:
            (self._settled if settled else self._open).put(key, slot)
