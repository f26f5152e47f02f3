"""Matches in the log, with a cache in front.

- A match changes only by a guarded append, so two workers never both add its next entry.
- The cache changes only after JetStream's ack. It may be behind the log, and is never ahead.
- The guard protects only writes. So a refusal, and any answer that stores nothing, is given only
  once the cache has been checked against the log.
- An append that timed out may be stored. The retry then conflicts, reads it and finds itself done.
"""

import asyncio
import contextlib
from collections import OrderedDict
from collections.abc import Awaitable, Callable

import structlog

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.commands import Change
from wordrace_shared.contracts.errors import NoReply, Refusal, busy, unknown_match
from wordrace_shared.contracts.events import DamagedEntry, Moved, decode_entry
from wordrace_shared.contracts.ids import is_id
from wordrace_shared.log.jetstream import EventLog
from wordrace_shared.nats.rpc import encode
from wordrace_shared.nats.streams import Conflict
from wordrace_shared.runtime.clock import Clock

from .. import metrics
from ..deadlines.stored_reminders import Reminders
from ..match.decide import Draft, pass_time
from ..match.due_times import deadline_ms
from ..match.state import Match, fold
from ..match.views import Updates

MAX_OPEN_CACHED = 20_000
MAX_OVER_CACHED = 500
MAX_WAITING_COMMANDS = 256
MAX_ATTEMPTS = 20
# Another command needs several turns of the loop, and waits for a slice in each.
ENTRIES_PER_SLICE = 10
# Prizes, days and players have keys in the log too. A match's id is base 32, which has no zero.
OTHER_KEY_PREFIX = "0"

Decision = Callable[[Draft], Awaitable[None] | None]

log = structlog.get_logger()


class _Slot:
    __slots__ = ("lock", "match", "sequence", "updates", "users")

    def __init__(self) -> None:
        self.match: Match | None = None
        self.sequence = 0
        self.updates = Updates()
        self.lock = asyncio.Lock()
        self.users = 0


class Matches:
    def __init__(self, event_log: EventLog, clock: Clock, reminders: Reminders) -> None:
        self._log = event_log
        self._clock = clock
        self._reminders = reminders
        self._busy: dict[str, _Slot] = {}
        self._open: OrderedDict[str, _Slot] = OrderedDict()
        self._over: OrderedDict[str, _Slot] = OrderedDict()
        # Told of a match's state after each command on it.
        self.on_seen: Callable[[Match], None] = lambda _: None
        metrics.CACHED.set_function(lambda: len(self._busy) + len(self._open) + len(self._over))

    def cached(self, match_id: str) -> Match | None:
        slot = self._busy.get(match_id) or self._open.get(match_id) or self._over.get(match_id)
        return slot.match if slot else None

    async def find(self, match_id: str) -> Match | None:
        """The match as the log has it, once whatever has fallen due is done."""
        try:
            return await self._command(match_id, lambda _: None, "")
        except Refusal as refusal:
            if refusal.code != "log_full":
                raise
            return self.cached(match_id)

    async def get(self, match_id: str) -> Match:
        return _known(await self.find(match_id))

    async def change(self, match_id: str, decision: Decision, receipt: str = "") -> Match:
        """Store what the decision adds. It may be run several times, each on a newer state."""
        return _known(await self._command(match_id, decision, receipt))

    def announce(self, match: Match) -> None:
        """Have viewers who missed this version take a snapshot."""
        self._log.bus.post(subjects.view(match.id), encode(Change(match.version, ())))

    async def _command(self, match_id: str, decision: Decision, receipt: str) -> Match | None:
        now_ms = self._clock()
        slot = self._take(match_id)
        try:
            async with slot.lock:
                await self._decide(match_id, slot, decision, receipt, now_ms)
                return slot.match
        except DamagedEntry as damage:
            metrics.DAMAGED.inc()
            log.error("match_damaged", match_id=match_id, reason=str(damage))
            detail = "This match can't be read from the log. Tell the host."
            raise Refusal(503, "match_damaged", detail) from None
        finally:
            self._put_back(match_id, slot)

    async def _decide(
        self, match_id: str, slot: _Slot, decision: Decision, receipt: str, now_ms: int
    ) -> None:
        checked = slot.match is None
        if checked:
            await self._catch_up(match_id, slot)
        for _ in range(MAX_ATTEMPTS):
            draft = Draft(match_id, slot.match, now_ms)
            try:
                pass_time(draft)
            except Exception as error:
                raise DamagedEntry(f"it can't be brought up to date: {error!r}") from error
            # What fell due is an entry of its own, so that it stands if the command is refused.
            decided = not draft.events
            try:
                if decided and (pending := decision(draft)) is not None:
                    await pending
            except Refusal:
                if checked or not await self._catch_up(match_id, slot):
                    raise
            else:
                if draft.events:
                    if await self._store(slot, draft, receipt if decided else "") and decided:
                        return
                elif checked or not await self._catch_up(match_id, slot):
                    return
            checked = True
        raise busy()

    async def _store(self, slot: _Slot, draft: Draft, receipt: str) -> bool:
        """After a conflict, it catches up and returns false."""
        before = draft.before
        entry, after = draft.seal()
        routine = len(entry.events) == 1 and isinstance(entry.events[0], Moved)
        if not routine and (due_ms := deadline_ms(after)) is not None:
            covered_ms = deadline_ms(before) if before else None
            if covered_ms is None or due_ms < covered_ms:
                await self._reminders.add(after.id, due_ms, after.version)
        try:
            slot.sequence = await self._log.append(after.id, entry, slot.sequence)
        except Conflict:
            metrics.CONFLICTS.inc()
            if not await self._catch_up(after.id, slot):
                await asyncio.sleep(0.02)  # A cluster refuses while the winner is still in flight.
            return False
        slot.match = after
        frames = slot.updates.frames(before, after, entry.events)
        change = Change(after.version, tuple(frames), receipt)
        self._log.bus.post(subjects.view(after.id), encode(change))
        if before is None or before.status != after.status:
            log.info(f"match_{after.status}", match_id=after.id, game=after.created.game)
            if after.over:
                self._reminders.clear(after.id)
        return True

    async def _catch_up(self, match_id: str, slot: _Slot) -> bool:
        """Read what the cache lacks, and say whether there was any."""
        last = await self._log.last(match_id)
        if (last.sequence if last else 0) < slot.sequence:
            raise NoReply("The log's leader is behind.")
        if last is None or last.sequence == slot.sequence:
            return False
        entry = decode_entry(last.data)
        missing = entry.number - (slot.match.version if slot.match else 0)
        if missing == 1:
            slot.match, slot.sequence = fold(match_id, slot.match, entry), last.sequence
            return True
        reading = self._log.read(match_id, slot.sequence, last.sequence, missing)
        async with contextlib.aclosing(reading) as batches:
            async for batch in batches:
                for stored in batch:
                    slot.match = fold(match_id, slot.match, decode_entry(stored.data))
                    slot.sequence = stored.sequence
                    if slot.match.version % ENTRIES_PER_SLICE == 0:
                        await asyncio.sleep(0)
        return True

    def _take(self, match_id: str) -> _Slot:
        slot = self._busy.get(match_id) or self._open.pop(match_id, None)
        if slot is None:
            if not is_id(match_id) or match_id.startswith(OTHER_KEY_PREFIX):
                raise unknown_match()
            slot = self._over.pop(match_id, None) or _Slot()
        if slot.users >= MAX_WAITING_COMMANDS:
            raise busy()
        slot.users += 1
        self._busy[match_id] = slot
        return slot

    def _put_back(self, match_id: str, slot: _Slot) -> None:
        slot.users -= 1
        match = slot.match
        if not slot.users:
            del self._busy[match_id]
            if match is not None:
                over = match.over
                shelf = self._over if over else self._open
                shelf[match_id] = slot
                if len(shelf) > (MAX_OVER_CACHED if over else MAX_OPEN_CACHED):
                    shelf.popitem(last=False)
        if match is not None:
            self.on_seen(match)


def _known(match: Match | None) -> Match:
    if match is None:
        raise unknown_match()
    return match
