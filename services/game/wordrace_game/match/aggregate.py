"""A match, in the shape that the repository stores."""

from msgspec.structs import replace

from wordrace_shared.contracts.errors import Refusal, unknown_match
from wordrace_shared.contracts.events import Created, DamagedEntry, Event

from ..aggregate import Aggregate
from ..rules.rulebook import Rulebooks
from . import decide
from .state import Match, begin, evolve


class MatchAggregate(Aggregate[Match, Event]):
    def __init__(self, rulebooks: Rulebooks) -> None:
        self._rulebooks = rulebooks

    def evolve(self, key: str, state: Match | None, event: Event, at_ms: int) -> Match:
        if state is not None:
            return evolve(state, event, at_ms)
        if not isinstance(event, Created):
            raise DamagedEntry("the match does not begin with its creation")
        if event.rules not in self._rulebooks:
            raise DamagedEntry(f"rules version {event.rules} is unknown to this release")
        return begin(key, event, at_ms, self._rulebooks[event.rules])

    def pass_time(self, draft: decide.MatchDraft) -> None:
        decide.pass_time(draft)

    def at_version(self, state: Match, version: int) -> Match:
        return replace(state, version=version)

    def is_settled(self, state: Match) -> bool:
        return state.over and (state.seed_out or not state.in_round)

    def unknown(self) -> Refusal:
        return unknown_match()
