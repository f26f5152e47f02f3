"""Telling a script from a person: nobody finds and enters a long, high play at a glance."""

from collections.abc import Sequence

from ..abilities import Scrutiny, Turn
from ..work import Work
from .moves import Play
from .position import Position

# Less than it takes to drum in five cards blindly, which now and then spells a high word.
THOUGHT_MS = 450
# Shorter words turn up by luck, and no deal's best play is one.
FEWEST_CARDS = 5
NEAR_BEST_PERCENT = 70


def too_good(turns: Sequence[Turn[Position]]) -> Work[bool]:
    yield from ()
    return any(_near_best(turn.after) for turn in turns)


def _near_best(after: Position) -> bool:
    play = after.plays[-1]
    high = 100 * play.score >= NEAR_BEST_PERCENT * after.puzzle.max_score
    return high and len(play.cards) >= FEWEST_CARDS


def is_best(turn: Turn[Position]) -> Work[bool | None]:
    """Once a seat has made the best play, its others decide nothing."""
    yield from ()
    most = turn.before.puzzle.max_score
    if any(play.score >= most for play in turn.before.plays):
        return None
    return turn.after.plays[-1].score >= most


SCRUTINY = Scrutiny(
    choices=(Play,),
    thought_ms=THOUGHT_MS,
    fewest_judged=1,
    most_judged=3,
    too_good=too_good,
    is_best=is_best,
)
