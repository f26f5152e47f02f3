"""A tournament is the fold of its events. It does no IO, and its state is plain JSON."""

from msgspec import Struct
from msgspec.structs import replace

from ..contracts import tournament_events as ev
from ..contracts.events import DamagedEntry, Event
from ..wire.tournaments import TournamentStatus


class Entrant(Struct, frozen=True, omit_defaults=True):
    """`number` is null for a player who was barred before their request to join arrived."""

    number: int | None = None
    bot: bool = False
    order: int = 0
    away: bool = False
    banned: bool = False
    removed: bool = False
    # They have had a seat in some round.
    seated: bool = False

    @property
    def has_place(self) -> bool:
        """Whether they take up one of the tournament's places."""
        return self.number is not None and not self.removed and (self.seated or not self.away)

    @property
    def listed(self) -> bool:
        return self.has_place and not self.banned

    @property
    def plays_next(self) -> bool:
        return self.listed and not self.away


class Round(Struct, frozen=True, omit_defaults=True):
    """One that has started. `scores` is null until it ends."""

    draw: ev.RoundDrawn
    deadline_ms: int
    scores: tuple[ev.RoundScore, ...] | None = None
    voided: tuple[str, ...] = ()


class Tournament(Struct, frozen=True, omit_defaults=True):
    created: ev.TournamentCreated
    created_at_ms: int
    # When it began to wait for its next round, or when it ended.
    since_ms: int
    version: int = 0
    entrants: dict[str, Entrant] = {}
    rounds: tuple[Round, ...] = ()
    # The next round, while its matches are being made.
    draw: ev.RoundDrawn | None = None
    drawn_at_ms: int = 0
    attempts: int = 0
    end_reason: str | None = None
    repeat_stopped: bool = False
    next_id: str | None = None

    @property
    def id(self) -> str:
        return self.created.tournament_id

    @property
    def over(self) -> bool:
        return self.end_reason is not None

    @property
    def running(self) -> Round | None:
        return self.rounds[-1] if self.rounds and self.rounds[-1].scores is None else None

    @property
    def status(self) -> TournamentStatus:
        if self.over:
            return "finished" if self.rounds else "cancelled"
        if self.running:
            return "playing"
        return "between" if self.rounds else "waiting"

    @property
    def series(self) -> ev.Series | None:
        return None if self.repeat_stopped else self.created.series


def evolve(state: Tournament | None, event: Event, at_ms: int) -> Tournament:
    """Raises `DamagedEntry` for an event that can't follow this state."""
    if state is None:
        if not isinstance(event, ev.TournamentCreated):
            raise DamagedEntry("the tournament does not begin with its creation")
        return Tournament(event, at_ms, at_ms)
    match event:
        case ev.Entered(player_id, bot, order):
            number = state.entrants.get(player_id, Entrant()).number
            if number is None:
                number = sum(each.number is not None for each in state.entrants.values())
            back = {"away": False, "banned": False, "removed": False}
            return _with(state, [player_id], number=number, bot=bot, order=order, **back)
        case ev.Left(player_id):
            return _with(state, [player_id], away=True)
        case ev.Barred(player_id, banned, removed, order):
            return _with(state, [player_id], banned=banned, removed=removed, order=order)
        case ev.ScoreVoided(number, player_id) if 0 < number <= len(state.rounds):
            voided = (*state.rounds[number - 1].voided, player_id)
            return _with_round(state, number, voided=voided)
        case ev.NextScheduled(next_id):
            return replace(state, next_id=next_id)
        case ev.RepeatStopped():
            return replace(state, repeat_stopped=True)
    if state.over:
        raise DamagedEntry(f"{type(event).__name__} follows the tournament's end")
    return _in_round(state, event, at_ms) if state.running else _between(state, event, at_ms)


def _between(state: Tournament, event: Event, at_ms: int) -> Tournament:
    number, plans, draw = len(state.rounds) + 1, state.created.rounds, state.draw
    match event:
        case ev.RoundDrawn() if event.round == number <= len(plans):
            return replace(state, draw=event, drawn_at_ms=at_ms, attempts=event.attempt)
        case ev.DrawDropped():
            return replace(state, draw=None)
        case ev.RoundStarted() if draw and event.round == number:
            started = Round(draw, draw.starts_at_ms + plans[number - 1].clock_s * 1000)
            state = _with(state, draw.players, seated=True)
            return replace(state, rounds=(*state.rounds, started), draw=None, attempts=0)
        case ev.TournamentEnded(reason):
            return replace(state, end_reason=reason, draw=None, since_ms=at_ms)
    raise DamagedEntry(f"{type(event).__name__} does not belong before round {number}")


def _in_round(state: Tournament, event: Event, at_ms: int) -> Tournament:
    number = len(state.rounds)
    match event:
        case ev.RoundCut(deadline_ms):
            return _with_round(state, number, deadline_ms=deadline_ms)
        case ev.RoundEnded(scores, absent):
            state = _with(_with_round(state, number, scores=scores), absent, away=True)
            return replace(state, since_ms=at_ms)
    raise DamagedEntry(f"{type(event).__name__} does not belong in round {number}")


def _with(
    state: Tournament, player_ids: list[str] | tuple[str, ...], **changes: object
) -> Tournament:
    changed = {each: replace(state.entrants.get(each, Entrant()), **changes) for each in player_ids}
    return replace(state, entrants=state.entrants | changed)


def _with_round(state: Tournament, number: int, **changes: object) -> Tournament:
    rounds = list(state.rounds)
    rounds[number - 1] = replace(rounds[number - 1], **changes)
    return replace(state, rounds=tuple(rounds))
