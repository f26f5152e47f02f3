"""Looking ahead, for hints and house bots. It is given the letters in view and no others."""

from msgspec import Struct

from ..game import Work
from . import board as boards
from .drop import Scoring, settle
from .position import Position

_TILE_COST = 30


class Line(Struct, frozen=True, gc=False):
    """Some drops in a row, the first of them in `column`."""

    value: int
    points: int
    column: int
    board: str
    said: frozenset[str]
    streak: tuple[str, ...]
    word_found: bool


def best_column(position: Position, letters: str, width: int) -> Work[int]:
    scoring = position.course.scoring
    said = frozenset(position.said)
    lines = [Line(0, 0, -1, position.board, said, position.streak, position.word_found)]
    for letter in letters:
        longer = [each for line in lines for each in _extend(scoring, line, letter)]
        yield
        if not longer:
            break
        lines = sorted(longer, key=lambda line: -line.value)[:width]
    return lines[0].column


def _extend(scoring: Scoring, line: Line, letter: str) -> list[Line]:
    longer = []
    for column in boards.open_columns(line.board):
        square = boards.landing(line.board, column)
        board = boards.put(line.board, square, letter)
        settled = settle(scoring, board, square, line.said, line.streak, line.word_found, 1)
        points = line.points + settled.result.points
        longer.append(
            Line(
                points + _TILE_COST * settled.board.count(boards.EMPTY),
                points,
                column if line.column < 0 else line.column,
                settled.board,
                line.said.union(settled.fresh) if settled.fresh else line.said,
                settled.streak,
                settled.word_found,
            )
        )
    return longer
