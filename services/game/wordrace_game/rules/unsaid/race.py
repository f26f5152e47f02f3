"""What everyone sees of an Unsaid player while a race runs."""

from collections.abc import Sequence

from ..abilities import Race
from ..game import Fields
from .position import Position
from .views import OPEN, ghost_at, render

FIRST_MOVE_S = 30


def _progress(history: Sequence[Position]) -> Fields:
    position = history[-1]
    return {
        "live_score": position.score,
        "letters_used": position.used,
        "letters_left": _left(position),
        "cleared": next(filter(None, map(_cleared, reversed(history))), None),
    }


def _left(position: Position) -> int:
    return position.parameters.length - position.used


def _cleared(position: Position) -> Fields | None:
    """It names no letter, column or direction."""
    if position.last is None or not position.last.result.steps:
        return None
    result = position.last.result
    return {
        "letter": position.used,
        "length": max(len(found.word) for step in result.steps for found in step.words),
        "chain": len(result.steps),
        "hand": next((step.hand for step in reversed(result.steps) if step.hand), None),
        "points": result.points,
    }


RACE = Race[Position](
    step=lambda position: position.used,
    left=_left,
    progress=_progress,
    board=lambda history, step: render(ghost_at(history, step), OPEN),
    first_move_s=FIRST_MOVE_S,
)
