"""The log of the game service's private state, which the leaderboard service can't read.

An entry here is one whole value, which replaces the key's last. So a read gives only the newest,
with no time, and a bookmark's version counts only the entries that its holder has seen.
"""

from collections.abc import AsyncGenerator, Callable, Sequence
from typing import Generic

from ..contracts import subjects
from ..contracts.errors import NoReply
from ..nats import streams
from ..nats.bus import Bus
from ..runtime.callbacks import Done
from .interface import Bookmark, E, Recorded


class StateLog(Generic[E]):
    def __init__(
        self, bus: Bus, encode: Callable[[E], bytes], decode: Callable[[bytes], E]
    ) -> None:
        self._bus = bus
        self._encode = encode
        self._decode = decode
        self._lease = streams.LeaderLease(bus, subjects.STATE_STREAM)

    async def read(
        self, key: str, after: Bookmark, *, last_only: bool = True
    ) -> AsyncGenerator[Recorded[E], None]:
        await self._lease.check()
        last = await streams.last(self._bus, subjects.STATE_STREAM, subjects.state(key))
        if (last.sequence if last else 0) < after.token:
            raise NoReply("The state's leader is behind.")
        if last and last.sequence > after.token:
            yield Recorded(Bookmark(after.version + 1, last.sequence), 0, [self._decode(last.data)])

    def append(
        self, key: str, events: Sequence[E], at_ms: int, after: Bookmark, done: Done[Bookmark]
    ) -> None:
        def stored(outcome: int | Exception) -> None:
            done(Bookmark(after.version + 1, outcome) if isinstance(outcome, int) else outcome)

        streams.store(self._bus, subjects.state(key), self._encode(events[-1]), after.token, stored)
