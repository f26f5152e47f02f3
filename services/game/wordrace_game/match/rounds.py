"""A match that is one player's round of a tournament: its decisions, and what it reports."""

from msgspec.structs import replace

from wordrace_shared.contracts import events as ev
from wordrace_shared.contracts.commands import Actor
from wordrace_shared.contracts.tournament_commands import MatchProgress
from wordrace_shared.contracts.tournament_events import (
    ClockCut,
    RoundClosed,
    RoundEntered,
    RoundScore,
)

from ..rules.game import Fields
from ..rules.moves import as_stored
from . import views
from .decide import MatchDraft, pass_time
from .earnings import earnings
from .state import Match


def create(
    draft: MatchDraft,
    created: ev.Created,
    entered: RoundEntered,
    actor: Actor,
    scheduled: ev.Scheduled,
) -> None:
    if draft.before is None:
        draft.add(created, entered, ev.Joined(0, actor.id, actor.bot), scheduled)


def cut(draft: MatchDraft, deadline_ms: int) -> None:
    match = draft.state
    if not match.over and deadline_ms < (match.deadline_ms or 0):
        draft.add(ClockCut(deadline_ms))
        pass_time(draft)


def close(draft: MatchDraft) -> None:
    """The caller has seen that every match of the round is over."""
    match = draft.state
    if not match.seed_out:
        draft.add(RoundClosed(), *(earnings(match, 0, draft.now_ms) if match.outcome else ()))


def score(match: Match) -> RoundScore | None:
    seat = match.seats[0]
    if match.outcome is None or seat.position.score is None:
        return None
    return RoundScore(seat.player_id, seat.position.score, *match.game.best_move(seat.history))


def progress(match: Match) -> MatchProgress:
    seat, race = match.seats[0], match.game.race
    live = {"played": bool(seat.moves) and seat.position.score is not None, "finished": match.over}
    return MatchProgress(
        match_id=match.id,
        version=match.version,
        started=seat.started,
        over=match.over,
        deadline_ms=match.deadline_ms or 0,
        step=race.step(seat.position) if race else 0,
        live=live | race.progress(seat.history) if race else live,
    )


def around_move(match: Match, n: int) -> Fields:
    """The fields of a `Highlight` that show move `n`. The match's seed must be out."""
    seat = match.seats[0]

    def after_moves(count: int) -> Fields:
        then = replace(seat, position=seat.history[count], moves=seat.moves[:count], finished=False)
        return views.snapshot(replace(match, seats=(then,)), None)

    move = as_stored(seat.moves[n].move)
    return {"move": move, "before": after_moves(n), "after": after_moves(n + 1)["seats"][0]}
