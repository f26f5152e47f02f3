"""House bots. They differ in how far they look along the queue, and in how often they slip."""

from msgspec import Struct

from wordrace_shared.wire.matches import Strength

from ..dice import Dice
from ..moves import Move
from ..work import Work
from .board import open_columns
from .moves import Drop
from .position import Position
from .search import best_column


class Style(Struct, frozen=True):
    letters_ahead: int
    width: int
    slip_percent: int
    # At its slowest, a bot still drops 60 letters well inside the standard clock.
    ponder_ms: tuple[int, int]


STYLES: dict[Strength, Style] = {
    "novice": Style(1, 1, 70, (2_200, 3_700)),
    "adept": Style(2, 2, 20, (1_700, 3_500)),
    "master": Style(4, 10, 0, (1_200, 3_200)),
}


def choose(position: Position, n: int, style: Style, dice: Dice) -> Work[tuple[Move, int]]:
    ponder_ms = dice.between(*style.ponder_ms)
    letters = position.in_view[: style.letters_ahead]
    from_slot = not letters
    if from_slot and position.held is not None:
        letters = position.letters[position.held]
    if dice.below(100) < style.slip_percent:
        column = dice.choice(open_columns(position.board))
    else:
        column = yield from best_column(position, letters, style.width)
    return Drop(n, column, from_slot), ponder_ms
