"""The log of events, on JetStream. Every entry is kept for good, and the projections follow it."""

import contextlib
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence

from ..contracts.events import Event, decode_entry
from ..contracts.formats import Formats, not_switched_on
from .entries import packed, recorded, version_needed
from .interface import Behind, Bookmark, Recorded
from .jetstream import LogStreams


class EventLog:
    """It refuses an event that `switched_on` doesn't allow yet, so no feature can forget to ask."""

    def __init__(self, streams: LogStreams, switched_on: Callable[[], Awaitable[Formats]]) -> None:
        self._streams = streams
        self._switched_on = switched_on

    async def read(
        self, key: str, after: Bookmark, *, last_only: bool = False
    ) -> AsyncGenerator[Recorded[Event], None]:
        last = await self._streams.last(key)
        if (last.sequence if last else 0) < after.token:
            raise Behind(f"the log no longer has entry {after.version}")
        if last is None or last.sequence == after.token:
            return
        entry = decode_entry(last.data)
        missing = entry.number - after.version
        if last_only or missing == 1:
            yield recorded(entry, last.sequence, None)
            return
        reading = self._streams.read(key, after.token, last.sequence, missing)
        async with contextlib.aclosing(reading) as batches:
            async for batch in batches:
                for stored in batch:
                    found = recorded(decode_entry(stored.data), stored.sequence, after)
                    after = found.bookmark
                    yield found

    async def append(
        self, key: str, events: Sequence[Event], at_ms: int, after: Bookmark
    ) -> Bookmark:
        version = version_needed(events)
        if version > 1 and version > (await self._switched_on()).events:
            raise not_switched_on()
        sequence = await self._streams.append(key, packed(events, at_ms, after), after.token)
        return Bookmark(after.version + 1, sequence)
