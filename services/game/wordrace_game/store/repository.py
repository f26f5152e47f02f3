"""Where an aggregate is read and changed. `job.py` has the steps of each command.

These always hold:

- An aggregate changes only by a guarded append, so two workers never both add its next entry.
- The cache changes only after the log's ack. It may be behind the log, but is never ahead.
- The guard protects only writes. So a refusal, and any answer that stores nothing, is given only
  once the cache has been checked against the log.
- An append that timed out may have been stored. The retry then conflicts, reads that entry, and
  finds that its work is done.
- What is read from the log is neither shown nor added to if the witness has seen more of it.
"""

import asyncio
import contextlib
from collections.abc import Awaitable
from typing import Generic

from wordrace_shared.contracts.errors import NoReply, Refusal
from wordrace_shared.contracts.events import DamagedEntry
from wordrace_shared.log.interface import Behind, Log, LostEntries, Recorded
from wordrace_shared.runtime.callbacks import Done, called_back
from wordrace_shared.runtime.clock import Clock

from ..aggregate import Aggregate, Draft, E, S
from .cache import Cache, Slot
from .job import Decision, Job
from .witness import Witness

# Another command needs several turns of the event loop, and waits for a slice in each.
ENTRIES_PER_SLICE = 10


class Repository(Generic[S, E]):
    """Subclass it to act just before or after an append. By default it caches nothing."""

    def __init__(
        self,
        aggregate: Aggregate[S, E],
        log: Log[E],
        clock: Clock,
        *,
        max_open: int = 0,
        max_settled: int = 0,
        witness: Witness | None = None,
    ) -> None:
        self.aggregate = aggregate
        self.log = log
        self._clock = clock
        self._witness = witness
        self._cache: Cache[S] = Cache(max_open, max_settled)

    def cached(self, key: str) -> S | None:
        """It may be behind the log."""
        return self._cache.peek(key)

    async def find(self, key: str) -> S | None:
        """The state as the log has it, once whatever has fallen due is done."""
        try:
            return await self.run(key, lambda _: None)
        except Refusal as refusal:
            if refusal.code != "log_full":
                raise
            return self.cached(key)

    async def get(self, key: str) -> S:
        return self._known(await self.find(key))

    async def change(self, key: str, decision: Decision[S, E]) -> S:
        """Store what the decision adds. It may be run several times, each on a newer state."""
        return self._known(await self.run(key, decision))

    async def make(self, key: str, decision: Decision[S, E]) -> S:
        """Like `change`, for a key that was made up just now, and so can't have been lost."""
        return self._known(await self.run(key, decision, new=True))

    async def run(self, key: str, decision: Decision[S, E], *, new: bool = False) -> S | None:
        """Like `change`, for a decision that may leave the aggregate unmade."""
        return await called_back(lambda done: self.submit(key, decision, done, new=new))

    def submit(
        self, key: str, decision: Decision[S, E], done: Done[S | None], *, new: bool = False
    ) -> Job[S, E]:
        """Like `run`, with no task or future. It either raises, or calls `done` once."""
        job = Job(self, key, self._take(key), decision, done, self._clock(), new)
        job.start()
        return job

    # What a subclass may override.

    def _take(self, key: str) -> Slot[S]:
        return self._cache.take(key)

    def before_append(self, draft: Draft[S, E], after: S) -> Awaitable[None] | None:
        """Store whatever must be there before this entry is. The append may still fail."""
        return None

    def appended(self, draft: Draft[S, E], after: S) -> None:
        """The entry is stored. A crash can come between that and this."""

    async def _between_slices(self, entries_read: int) -> None:
        await asyncio.sleep(0)

    def _seen(self, state: S) -> None:
        """Called after every command, whether or not it stored anything."""

    def _damaged(self, key: str, damage: DamagedEntry) -> Exception:
        """What to raise when the key's entries can't be replayed."""
        return DamagedEntry(f"{key}: {damage}")

    async def _looks_whole(self, key: str, state: S) -> bool:
        """Asked when the witness can't say. If not, the command fails and may be tried again."""
        return True

    # What a job asks of it.

    def is_loaded(self, slot: Slot[S]) -> bool:
        return slot.state is not None and (slot.vouched or self._witness is None)

    async def load(self, key: str, slot: Slot[S], *, new: bool) -> None:
        if slot.state is None:
            await self.catch_up(key, slot)
        if self._witness and not slot.vouched and not (new and slot.state is None):
            await self._vouch(key, slot, self._witness)

    async def catch_up(self, key: str, slot: Slot[S]) -> bool:
        """Read what the cache lacks, and say whether there was any."""
        count = 0
        reading = self.log.read(key, slot.bookmark, last_only=not self.aggregate.needs_history)
        async with contextlib.aclosing(reading) as entries:
            async for entry in entries:
                slot.state = self._fold(key, slot.state, entry)
                slot.bookmark, slot.at_ms = entry.bookmark, entry.at_ms
                count += 1
                if count % ENTRIES_PER_SLICE == 0:
                    await self._between_slices(count)
        return count > 0

    def explain(self, key: str, slot: Slot[S], error: Exception) -> Exception:
        """What to tell the caller of a job that has failed."""
        if isinstance(error, Behind) and self._witness and self._witness.is_lasting(key):
            slot.forget()
            error = LostEntries(str(error))
        return self._damaged(key, error) if isinstance(error, DamagedEntry) else error

    def put_back(self, key: str, slot: Slot[S]) -> None:
        state = slot.state
        self._cache.put_back(key, slot, settled=state is None or self.aggregate.is_settled(state))
        if state is not None:
            self._seen(state)

    def _known(self, state: S | None) -> S:
        if state is None:
            raise self.aggregate.unknown()
        return state

    async def _vouch(self, key: str, slot: Slot[S], witness: Witness) -> None:
        """If it is short, read again: another worker may have added to it since the first read."""
        seen = await witness.entries_seen(key)
        if seen is None:
            doubtful = slot.state is not None and not await self._looks_whole(key, slot.state)
            if doubtful and not await self.catch_up(key, slot):
                slot.forget()
                raise NoReply(f"{key} may have lost entries.")
            return
        if slot.bookmark.version < seen:
            await self.catch_up(key, slot)
        if (held := slot.bookmark.version) < seen:
            slot.forget()
            raise Behind(f"the log has {held} of its entries, and had at least {seen}")
        slot.vouched = True

    def _fold(self, key: str, state: S | None, entry: Recorded[E]) -> S | None:
        version = entry.bookmark.version
        if state is None and not entry.events:
            raise DamagedEntry(f"entry {version} is empty")
        try:
            for event in entry.events:
                state = self.aggregate.evolve(key, state, event, entry.at_ms)
        except (Refusal, LookupError, TypeError, ValueError) as error:
            raise DamagedEntry(f"entry {version} does not replay: {error}") from error
        return None if state is None else self.aggregate.at_version(state, version)
