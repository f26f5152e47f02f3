"""The repository of tournaments. Around each append it keeps the reminder and tells the viewers."""

from collections.abc import Awaitable, Callable

import structlog

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.events import DamagedEntry, Event
from wordrace_shared.contracts.tournament_commands import Stored
from wordrace_shared.log.interface import Log
from wordrace_shared.nats.rpc import encode
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.tournaments.state import Tournament

from ..deadlines.stored_reminders import Reminders
from ..store.damage import report_damage
from ..store.keys import log_key
from ..store.repository import Repository
from ..store.witness import Witness
from ..tournament.aggregate import TournamentAggregate, TournamentDraft
from ..tournament.schedule import due_ms

MAX_OPEN_CACHED = 5000
MAX_OVER_CACHED = 200

_KEY_PREFIX = log_key("tour", "")

log = structlog.get_logger()


def tournament_key(tournament_id: str) -> str:
    return _KEY_PREFIX + tournament_id


def tournament_id_in(key: str) -> str | None:
    return key.removeprefix(_KEY_PREFIX) if key.startswith(_KEY_PREFIX) else None


class TournamentStore(Repository[Tournament, Event]):
    """Its methods take a `tournament_key`."""

    def __init__(
        self,
        event_log: Log[Event],
        clock: Clock,
        reminders: Reminders,
        publish: Callable[[str, bytes], None],
        witness: Witness | None = None,
    ) -> None:
        sizes = {"max_open": MAX_OPEN_CACHED, "max_settled": MAX_OVER_CACHED}
        super().__init__(TournamentAggregate(), event_log, clock, witness=witness, **sizes)
        self._reminders = reminders
        self._publish = publish
        # Told of a tournament's state after each command on it.
        self.on_seen: Callable[[Tournament], None] = lambda _: None

    def before_append(self, draft: TournamentDraft, after: Tournament) -> Awaitable[None] | None:
        wanted_ms, covered_ms = due_ms(after), due_ms(draft.before) if draft.before else None
        if wanted_ms is not None and (covered_ms is None or wanted_ms < covered_ms):
            return self._reminders.add(draft.key, max(wanted_ms, draft.now_ms), after.version)
        return None

    def appended(self, draft: TournamentDraft, after: Tournament) -> None:
        before = draft.before
        moved_on = before is None or before.status != after.status
        urgent = moved_on or (before is not None and before.running != after.running)
        self._publish(subjects.tournament_view(after.id), encode(Stored(after.version, urgent)))
        if moved_on:
            log.info(f"tournament_{after.status}", tournament_id=after.id, round=len(after.rounds))
        if before is None or _on_agenda(before) != _on_agenda(after):
            self._publish(subjects.club_view(after.created.club_id), b"")
        if due_ms(after) is None:
            self._reminders.clear(draft.key)

    def _seen(self, state: Tournament) -> None:
        self.on_seen(state)

    def _damaged(self, key: str, damage: DamagedEntry) -> Refusal:
        return report_damage("tournament", key, damage)

    async def _looks_whole(self, key: str, state: Tournament) -> bool:
        return due_ms(state) is None or await self._reminders.exists(key)


def _on_agenda(state: Tournament) -> object:
    """What is worth having every page of the club fetch it again."""
    return bool(state.rounds), state.over, state.repeat_stopped
