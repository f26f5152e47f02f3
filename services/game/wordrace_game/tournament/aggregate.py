"""A tournament, in the shape that the repository stores."""

from msgspec.structs import replace

from wordrace_shared.contracts.errors import Refusal, unknown_tournament
from wordrace_shared.contracts.events import Event
from wordrace_shared.contracts.tournament_events import TournamentEnded
from wordrace_shared.tournaments.state import Tournament, evolve

from ..aggregate import Aggregate, Draft
from .schedule import expires_ms

TournamentDraft = Draft[Tournament, Event]


class TournamentAggregate(Aggregate[Tournament, Event]):
    def evolve(self, key: str, state: Tournament | None, event: Event, at_ms: int) -> Tournament:
        return evolve(state, event, at_ms)

    def pass_time(self, draft: TournamentDraft) -> None:
        """All else that falls due involves other aggregates, and is the conductor's work."""
        due_ms = expires_ms(draft.latest) if draft.latest else None
        if due_ms is not None and draft.now_ms >= due_ms:
            draft.add(TournamentEnded("abandoned"))

    def at_version(self, state: Tournament, version: int) -> Tournament:
        return replace(state, version=version)

    def is_settled(self, state: Tournament) -> bool:
        return state.over

    def unknown(self) -> Refusal:
        return unknown_tournament()
