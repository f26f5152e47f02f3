"""The repository of matches. Around each append it keeps the reminders and tells the viewers."""

from collections.abc import Awaitable, Callable

import structlog

from wordrace_shared.contracts.commands import Change
from wordrace_shared.contracts.errors import Refusal, unknown_match
from wordrace_shared.contracts.events import DamagedEntry, Event, is_mere_move
from wordrace_shared.log.interface import Log
from wordrace_shared.nats.rpc import encode
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.runtime.recent import Recent

from .. import metrics
from ..deadlines.stored_reminders import Progress, Reminders
from ..match.aggregate import MatchAggregate
from ..match.decide import MatchDraft
from ..match.due_times import deadline_ms, reminder_ms
from ..match.state import Match
from ..match.views import Update, Updates
from ..rules.rulebook import Rulebooks
from ..share import Share
from ..store.cache import Slot
from ..store.damage import report_damage
from ..store.keys import is_match_key
from ..store.repository import Repository
from ..store.witness import Witness
from .audiences import Audiences

MAX_OPEN_CACHED = 20_000
MAX_OVER_CACHED = 500
# More than a race has. Reading on from there takes turns with the other work that can wait.
LONG_MATCH_ENTRIES = 600

log = structlog.get_logger()


class MatchStore(Repository[Match, Event]):
    def __init__(
        self,
        event_log: Log[Event],
        clock: Clock,
        rulebooks: Rulebooks,
        reminders: Reminders,
        audiences: Audiences,
        share: Share,
        witness: Witness | None = None,
    ) -> None:
        sizes = {"max_open": MAX_OPEN_CACHED, "max_settled": MAX_OVER_CACHED}
        super().__init__(MatchAggregate(rulebooks), event_log, clock, witness=witness, **sizes)
        self._reminders = reminders
        self._audiences = audiences
        self._share = share
        self._updates: Recent[str, Updates] = Recent(MAX_OPEN_CACHED)
        # Told of a match's state after each command on it.
        self.on_seen: Callable[[Match], None] = lambda _: None
        # Told of a match whose countdown is about to be stored. It may refuse.
        self.on_starting: Callable[[Match], None] = lambda _: None
        metrics.CACHED.set_function(lambda: len(self._cache))

    async def progress(self, match_id: str) -> Progress | None:
        """Do whatever has fallen due, and say what the match's reminder needs to know."""
        match = await self.find(match_id)
        return Progress(match.version, reminder_ms(match)) if match else None

    def announce(self, match: Match) -> None:
        """Have viewers who missed this version take a snapshot."""
        self._audiences.publish(match, encode(Change[Update](match.version, ())))

    def _take(self, key: str) -> Slot[Match]:
        if key not in self._updates and not is_match_key(key):
            raise unknown_match()
        return super()._take(key)

    def before_append(self, draft: MatchDraft, after: Match) -> Awaitable[None] | None:
        if is_mere_move(draft.events):
            return None
        if after.status == "countdown" and not (draft.before and draft.before.status != "waiting"):
            self.on_starting(after)
        # A round's matches are woken by their tournament, which has a reminder of its own.
        if not after.in_round and (due_ms := reminder_ms(after)) is not None:
            covered_ms = reminder_ms(draft.before) if draft.before else None
            if covered_ms is None or due_ms < covered_ms:
                return self._reminders.add(after.id, due_ms, after.version)
        return None

    def appended(self, draft: MatchDraft, after: Match) -> None:
        before, updates = draft.before, self._updates.get(after.id)
        if updates is None:
            self._updates.put(after.id, updates := Updates())
        change = Change(after.version, updates.frames(before, after, draft.events), draft.receipt)
        self._audiences.publish(after, encode(change))
        if before is None or before.status != after.status:
            # A round logs one line for all its matches.
            say = log.debug if after.in_round else log.info
            say(f"match_{after.status}", match_id=after.id, game=after.created.game)
        if after.over and reminder_ms(after) is None:
            self._reminders.clear(after.id)

    async def _between_slices(self, entries_read: int) -> None:
        if entries_read > LONG_MATCH_ENTRIES:
            await self._share.wait_turn()
        else:
            await super()._between_slices(entries_read)

    def _seen(self, state: Match) -> None:
        if state.over:
            self._updates.drop(state.id)
            self._audiences.drop(state.id)
        self.on_seen(state)

    def _damaged(self, key: str, damage: DamagedEntry) -> Refusal:
        return report_damage("match", key, damage)

    async def _looks_whole(self, key: str, state: Match) -> bool:
        """Its last reminder goes only when it ends, so one that lacks a reminder may have ended."""
        return state.in_round or deadline_ms(state) is None or await self._reminders.exists(key)
