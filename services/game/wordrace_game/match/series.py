"""The running score of a challenge and its rematches."""

from msgspec.structs import replace

from wordrace_shared.contracts.lobby_events import RunningScore
from wordrace_shared.wire.matches import Series

from .state import Match


def shown(match: Match) -> Series | None:
    if match.created.mode != "challenge" or match.in_round or match.seating.terms is None:
        return None
    before, now = _before(match), _with_result(match)
    winner = _winner(now)
    return Series(
        best_of=now.best_of,
        game=sum(before.wins.values()) + before.draws + 1,
        wins=[now.wins.get(seat.player_id, 0) for seat in match.seats],
        draws=now.draws,
        winner=match.seat_of(winner),
    )


def carried_on(match: Match) -> RunningScore:
    """What its rematch starts from. After a best-of is won, another begins."""
    score = _with_result(match)
    return RunningScore(score.best_of) if _winner(score) else score


def _before(match: Match) -> RunningScore:
    terms = match.seating.terms
    return terms.series if terms and terms.series else RunningScore()


def _with_result(match: Match) -> RunningScore:
    """A dead heat is nobody's win, so a best-of goes on for one more game."""
    score = _before(match)
    if match.outcome is None:
        return score
    if len(match.outcome.winners) != 1:
        return replace(score, draws=score.draws + 1)
    winner = match.seats[match.outcome.winners[0]].player_id
    return replace(score, wins=score.wins | {winner: score.wins.get(winner, 0) + 1})


def _winner(score: RunningScore) -> str | None:
    if score.best_of is None:
        return None
    return next((each for each, wins in score.wins.items() if 2 * wins > score.best_of), None)
