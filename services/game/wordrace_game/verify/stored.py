"""Replays the stored entries of any one key of the log, as a worker would."""

from typing import Any

from wordrace_shared.contracts import events as ev
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.events import DamagedEntry, Entry, Event
from wordrace_shared.contracts.review_events import MeetingsSet, PlayerMarked
from wordrace_shared.contracts.tournament_events import AgendaSet, Entered
from wordrace_shared.log.entries import recorded
from wordrace_shared.log.interface import START

from ..aggregate import Aggregate, LastValue
from ..match.aggregate import MatchAggregate
from ..match.due_times import deadline_ms
from ..match.results import verdict
from ..match.state import Match
from ..rules.rulebook import Rulebooks
from ..store.keys import is_match_key, log_key
from ..tournament.aggregate import TournamentAggregate
from ..tournament.schedule import due_ms

MATCH, TOURNAMENT, UNKNOWN = "match", "tournament", "key"

_PREFIXES = {
    log_key("tour", ""): TOURNAMENT,
    log_key("day", ""): "day",
    log_key("prize", ""): "prize",
    log_key("player", ""): "ban",
    log_key("mark", ""): "mark",
    log_key("met", ""): "meetings",
    log_key("club", ""): "agenda",
}
_ONLY_EVENT: dict[str, type[Event]] = {
    "day": ev.DayOpened,
    "prize": ev.PrizeClaimed,
    "ban": ev.PlayerHidden,
    "mark": PlayerMarked,
    "meetings": MeetingsSet,
    "agenda": AgendaSet,
}


def kind_and_name(key: str) -> tuple[str, str]:
    for prefix, kind in _PREFIXES.items():
        if key.startswith(prefix):
            return kind, key.removeprefix(prefix)
    return MATCH if is_match_key(key) else UNKNOWN, key


class Replay:
    """Give it each entry in turn. It raises `DamagedEntry` at the first that doesn't hold."""

    def __init__(self, key: str, rulebooks: Rulebooks) -> None:
        self._key, self._rulebooks = key, rulebooks
        self._kind = kind_and_name(key)[0]
        aggregates: dict[str, Aggregate[Any, Event]] = {
            MATCH: MatchAggregate(rulebooks),
            TOURNAMENT: TournamentAggregate(),
        }
        self._aggregate = aggregates.get(self._kind) or LastValue()
        self._state: Any = None
        self._bookmark = START
        self.players: set[str] = set()

    def add(self, entry: Entry) -> None:
        self._bookmark = recorded(entry, 0, self._bookmark).bookmark
        if not entry.events:
            raise DamagedEntry(f"entry {entry.number} is empty")
        try:
            for event in entry.events:
                self._check(event)
                self._state = self._aggregate.evolve(self._key, self._state, event, entry.at_ms)
                if isinstance(event, ev.Joined | Entered):
                    self.players.add(event.player_id)
        except (DamagedEntry, Refusal, LookupError, TypeError, ValueError) as error:
            raise DamagedEntry(f"entry {entry.number} does not replay: {error}") from error

    @property
    def needs_reminder(self) -> bool:
        """A round's match has none of its own, since its tournament wakes it."""
        if self._kind == MATCH:
            return not self._state.in_round and deadline_ms(self._state) is not None
        return self._kind == TOURNAMENT and due_ms(self._state) is not None

    def _check(self, event: Event) -> None:
        if self._kind == MATCH:
            if self._state is not None:
                _check_result(self._state, event)
        elif self._kind != TOURNAMENT and type(event) is not _ONLY_EVENT.get(self._kind):
            raise DamagedEntry(f"{type(event).__name__} does not belong here")
        elif isinstance(event, ev.DayOpened) and event.rules not in self._rulebooks:
            raise DamagedEntry(f"rules version {event.rules} is unknown to this release")


def _check_result(match: Match, event: Event) -> None:
    """A worker takes these events on trust, and the leaderboards are made from them."""
    if isinstance(event, ev.Scored | ev.Ranked):
        if event.score != (made := match.seats[event.seat].position.score):
            raise DamagedEntry(f"seat {event.seat} is given {event.score}, but it made {made}")
    elif isinstance(event, ev.Finished) and _placings(event) != _placings(verdict(match)):
        raise DamagedEntry("its result is not the one that its moves make")


def _placings(ending: ev.Finished | ev.Cancelled) -> object:
    if isinstance(ending, ev.Cancelled):
        return None
    return ending.winners, [(each.seat, each.score, each.place) for each in ending.results]
