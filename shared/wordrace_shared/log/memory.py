"""A log in memory, for running aggregates with no server. It holds the real one's bytes."""

import asyncio
import contextvars
from collections.abc import AsyncGenerator, Sequence

from ..contracts.errors import Conflict
from ..contracts.events import Event, decode_entry
from ..runtime.callbacks import Done
from .entries import packed, recorded
from .interface import Bookmark, Recorded


class MemoryLog:
    def __init__(self) -> None:
        self.entries: dict[str, list[bytes]] = {}

    async def read(
        self, key: str, after: Bookmark, *, last_only: bool = False
    ) -> AsyncGenerator[Recorded[Event], None]:
        entries = self.entries.get(key, [])
        first = max(after.token, len(entries) - 1) if last_only else after.token
        for token, data in enumerate(entries[first:], first + 1):
            found = recorded(decode_entry(data), token, None if last_only else after)
            after = found.bookmark
            yield found

    def append(
        self, key: str, events: Sequence[Event], at_ms: int, after: Bookmark, done: Done[Bookmark]
    ) -> None:
        entries = self.entries.setdefault(key, [])
        outcome: Bookmark | Exception = Conflict(key)
        if len(entries) == after.token:
            entries.append(packed(events, at_ms, after))
            outcome = Bookmark(after.version + 1, len(entries))
        asyncio.get_running_loop().call_soon(done, outcome, context=contextvars.Context())
