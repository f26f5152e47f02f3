"""The log of events, on JetStream. Every entry is kept for good, and the projections follow it."""

import contextlib
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence

from ..contracts import subjects
from ..contracts.events import Event, decode_entry, is_mere_move
from ..contracts.formats import FIRST, Formats, not_switched_on
from ..nats import streams
from ..runtime.callbacks import Done
from ..runtime.tasks import Tasks
from .digests import DigestWriter
from .entries import packed, recorded, version_needed
from .interface import Behind, Bookmark, Recorded
from .jetstream import LogStreams


class EventLog:
    """It refuses an event that `switched_on` doesn't allow yet, so no feature can forget to ask."""

    def __init__(self, log: LogStreams, switched_on: Callable[[], Awaitable[Formats]]) -> None:
        self._streams = log
        self._switched_on = switched_on
        # Nothing is ever switched off, so only a newer version than this has to be asked about.
        self._allowed = FIRST.events
        self._asking = Tasks()
        self._digests = DigestWriter(log.bus)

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

    def append(
        self, key: str, events: Sequence[Event], at_ms: int, after: Bookmark, done: Done[Bookmark]
    ) -> None:
        if version_needed(events) > self._allowed:
            self._asking.spawn(self._append_if_allowed(key, events, at_ms, after, done))
            return
        data = packed(events, at_ms, after)
        partition = self._streams.partition_of(key)
        subject = subjects.log(partition, key)

        def stored(outcome: int | Exception) -> None:
            if isinstance(outcome, int):
                self._digests.note(partition, outcome, subject, data, is_mere_move(events))
                done(Bookmark(after.version + 1, outcome))
            else:
                done(outcome)

        streams.store(self._streams.bus, subject, data, after.token, stored)

    async def _append_if_allowed(
        self, key: str, events: Sequence[Event], at_ms: int, after: Bookmark, done: Done[Bookmark]
    ) -> None:
        try:
            self._allowed = max((await self._switched_on()).events, self._allowed)
            if version_needed(events) > self._allowed:
                raise not_switched_on()
            self.append(key, events, at_ms, after, done)
        except Exception as error:
            done(error)
