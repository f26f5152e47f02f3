"""The one loop that loads an aggregate, runs a decision, appends its events and retries.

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
from collections.abc import Awaitable, Callable
from typing import Generic

from wordrace_shared.contracts.errors import Conflict, NoReply, Refusal, busy
from wordrace_shared.contracts.events import DamagedEntry
from wordrace_shared.log.interface import Behind, Log, LostEntries, Recorded
from wordrace_shared.runtime.clock import Clock

from .. import metrics
from ..aggregate import Aggregate, Draft, E, S
from .cache import Cache, Slot
from .expiry import current_expiry
from .witness import Witness

MAX_ATTEMPTS = 20
# Another command needs several turns of the event loop, and waits for a slice in each.
ENTRIES_PER_SLICE = 10
# A cluster refuses an append while the one that beat it is still in flight.
CONFLICT_PAUSE_S = 0.02

Decision = Callable[[Draft[S, E]], Awaitable[None] | None]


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
        self._aggregate = aggregate
        self._log = log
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
        now_ms = self._clock()
        slot = self._take(key)
        try:
            async with slot.lock:
                try:
                    await self._decide(key, slot, decision, now_ms, new=new)
                except Behind as behind:
                    if not (self._witness and self._witness.is_lasting(key)):
                        raise
                    slot.forget()
                    raise LostEntries(str(behind)) from None
                return slot.state
        except DamagedEntry as damage:
            raise self._damaged(key, damage) from None
        finally:
            state = slot.state
            settled = state is None or self._aggregate.is_settled(state)
            self._cache.put_back(key, slot, settled=settled)
            if state is not None:
                self._seen(state)

    def _take(self, key: str) -> Slot[S]:
        return self._cache.take(key)

    def _before_append(self, draft: Draft[S, E], after: S) -> Awaitable[None] | None:
        """Store whatever must be there before this entry is. The append may still fail."""
        return None

    def _appended(self, draft: Draft[S, E], after: S) -> None:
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

    def _known(self, state: S | None) -> S:
        if state is None:
            raise self._aggregate.unknown()
        return state

    async def _vouch(self, key: str, slot: Slot[S], witness: Witness) -> None:
        """If it is short, read again: another worker may have added to it since the first read."""
        seen = await witness.entries_seen(key)
        if seen is None:
            doubtful = slot.state is not None and not await self._looks_whole(key, slot.state)
            if doubtful and not await self._catch_up(key, slot):
                slot.forget()
                raise NoReply(f"{key} may have lost entries.")
            return
        if slot.bookmark.version < seen:
            await self._catch_up(key, slot)
        if (held := slot.bookmark.version) < seen:
            slot.forget()
            raise Behind(f"the log has {held} of its entries, and had at least {seen}")
        slot.vouched = True

    async def _decide(
        self, key: str, slot: Slot[S], decision: Decision[S, E], now_ms: int, *, new: bool
    ) -> None:
        checked = slot.state is None
        if checked:
            await self._catch_up(key, slot)
        if self._witness and not slot.vouched and not (new and slot.state is None):
            await self._vouch(key, slot, self._witness)
        for _ in range(MAX_ATTEMPTS):
            # Workers' clocks differ a little, and an aggregate's time must never run backwards.
            now_ms = max(now_ms, slot.at_ms)
            draft = Draft(self._aggregate, key, slot.state, slot.bookmark.version, now_ms)
            try:
                self._aggregate.pass_time(draft)
            except Exception as error:
                raise DamagedEntry(f"it can't be brought up to date: {error!r}") from error
            # What fell due is an entry of its own, so that it stands if the command is refused.
            decided = not draft.events
            try:
                if decided and (pending := decision(draft)) is not None:
                    await pending
            except Refusal:
                if checked or not await self._catch_up(key, slot):
                    raise
            else:
                if draft.events:
                    if await self._append(slot, draft) and decided:
                        return
                elif checked or not await self._catch_up(key, slot):
                    return
            checked = True
        raise busy()

    async def _append(self, slot: Slot[S], draft: Draft[S, E]) -> bool:
        """After a conflict, it catches up and returns false."""
        after = self._aggregate.at_version(draft.state, draft.version + 1)
        if (pending := self._before_append(draft, after)) is not None:
            await pending
        if expiry := current_expiry.get():
            expiry.check()
        try:
            bookmark = await self._log.append(draft.key, draft.events, draft.now_ms, slot.bookmark)
        except Conflict:
            metrics.CONFLICTS.inc()
            if not await self._catch_up(draft.key, slot):
                await asyncio.sleep(CONFLICT_PAUSE_S)
            return False
        slot.state, slot.bookmark, slot.at_ms = after, bookmark, draft.now_ms
        slot.vouched = True
        self._appended(draft, after)
        return True

    async def _catch_up(self, key: str, slot: Slot[S]) -> bool:
        """Read what the cache lacks, and say whether there was any."""
        count = 0
        reading = self._log.read(key, slot.bookmark, last_only=not self._aggregate.needs_history)
        async with contextlib.aclosing(reading) as entries:
            async for entry in entries:
                slot.state = self._fold(key, slot.state, entry)
                slot.bookmark, slot.at_ms = entry.bookmark, entry.at_ms
                count += 1
                if count % ENTRIES_PER_SLICE == 0:
                    await self._between_slices(count)
        return count > 0

    def _fold(self, key: str, state: S | None, entry: Recorded[E]) -> S | None:
        version = entry.bookmark.version
        if state is None and not entry.events:
            raise DamagedEntry(f"entry {version} is empty")
        try:
            for event in entry.events:
                state = self._aggregate.evolve(key, state, event, entry.at_ms)
        except (Refusal, LookupError, TypeError, ValueError) as error:
            raise DamagedEntry(f"entry {version} does not replay: {error}") from error
        return None if state is None else self._aggregate.at_version(state, version)
