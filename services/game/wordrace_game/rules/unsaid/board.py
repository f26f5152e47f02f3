"""A board is a string of 49 squares: column by column from the left, each from the bottom up.

Lines are numbered in the order that their words score: rows from the bottom, then columns.
"""

from collections.abc import Collection, Iterable
from operator import itemgetter

SIZE = 7
EMPTY = " "
EMPTY_BOARD = EMPTY * SIZE * SIZE

# Each line in reading order, as a slice of the board and as its squares.
LINES = (
    *(slice(row, None, SIZE) for row in range(SIZE)),
    *(slice(foot + SIZE - 1, foot - 1 if foot else None, -1) for foot in range(0, SIZE**2, SIZE)),
)
LINE_SQUARES = tuple(tuple(range(SIZE * SIZE)[line]) for line in LINES)
ALL_LINES = range(len(LINES))
LINES_THROUGH = tuple((square % SIZE, SIZE + square // SIZE) for square in range(SIZE * SIZE))
BOTTOM_ROW = frozenset(LINE_SQUARES[0])
_columns_of = itemgetter(*(slice(foot, foot + SIZE) for foot in LINE_SQUARES[0]))


def from_columns(columns: Iterable[str]) -> str:
    return "".join([column.ljust(SIZE) for column in columns])


def to_columns(board: str) -> list[str]:
    return [*map(str.rstrip, _columns_of(board))]


def landing(board: str, column: int) -> int:
    """The square where a letter would land, or -1 if the column is full."""
    return board.find(EMPTY, column * SIZE, column * SIZE + SIZE)


def open_columns(board: str) -> list[int]:
    return [column for column in range(SIZE) if board[column * SIZE + SIZE - 1] == EMPTY]


def put(board: str, square: int, tile: str) -> str:
    return f"{board[:square]}{tile}{board[square + 1 :]}"


def clear(board: str, squares: Collection[int]) -> str:
    """Take out these tiles, and let the ones above fall."""
    for square in sorted(squares, reverse=True):
        top = square - square % SIZE + SIZE
        board = f"{board[:square]}{board[square + 1 : top]}{EMPTY}{board[top:]}"
    return board


def lines_disturbed(squares: Collection[int]) -> list[int]:
    """The lines that may change when these squares are cleared, in order."""
    lowest = min([square % SIZE for square in squares])
    return [*range(lowest, SIZE), *sorted({SIZE + square // SIZE for square in squares})]
