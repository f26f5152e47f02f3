"""Telling a script from a person: at speed, only a script's columns depend on its letters."""

from collections.abc import Sequence

from ..abilities import Scrutiny, Turn
from ..work import Work
from .board import open_columns
from .bots import STYLES
from .moves import Drop
from .position import Position
from .search import best_plans

THOUGHT_MS = 500
_SEARCH = STYLES["master"]


def too_good(turns: Sequence[Turn[Position]]) -> Work[bool]:
    yield from ()
    scored = sum(turn.after.score > turn.before.score for turn in turns)
    return scored >= 12 and 5 * scored >= len(turns)


def is_best(turn: Turn[Position]) -> Work[bool | None]:
    """By the master house bot's search. A drop that was shown a hint is not the player's choice."""
    before, last = turn.before, turn.after.last
    columns = open_columns(before.board)
    if last is None or before.hint is not None or len(columns) < 2:
        return None
    in_view = before.in_view
    if last.place != before.used:
        in_view = before.letters[last.place] + in_view
    letters = in_view[: _SEARCH.letters_ahead]
    plans = yield from best_plans(before, letters, _SEARCH.width)
    best = {plan.column for plan in plans if plan.worth == plans[0].worth}
    if len(best) == len(columns):
        return None
    if last.column in best:
        return True
    # The beam may have let go of an equal plan that begins with this column.
    own = yield from best_plans(before, letters, _SEARCH.width, last.column)
    return own[0].worth >= plans[0].worth


SCRUTINY = Scrutiny(
    choices=(Drop,),
    thought_ms=THOUGHT_MS,
    fewest_judged=10,
    most_judged=300,
    too_good=too_good,
    is_best=is_best,
)
