"""Looking ahead, for hints, house bots and replays. It reads no letter that it is not given."""

from collections.abc import Iterator
from operator import attrgetter

from msgspec import Struct

from wordrace_shared.wire.records import MissedMove

from ..work import Work
from . import board as boards
from .drop import Scoring, settle
from .position import Position, drop

HINT_WIDTH = 24
# What a board is worth besides its score, in points.
_EMPTY_SQUARE_POINTS = 25
_CHANCE_POINTS = 3
_PLANS_BETWEEN_YIELDS = 8


class Plan(Struct, frozen=True, gc=False):
    """Where some drops in a row lead. The first of them is in `column`."""

    worth: int
    points: int
    column: int
    board: str
    chances: int
    said: frozenset[str]
    streak: tuple[str, ...]
    word_found: bool


def best_column(position: Position, letters: str, width: int) -> Work[int]:
    """Where to drop the first letter, by a beam search that keeps `width` plans at each."""
    return (yield from best_plans(position, letters, width))[0].column


def best_plans(
    position: Position, letters: str, width: int, first_column: int | None = None
) -> Work[list[Plan]]:
    """The plans that the search ends with, best first. It can be told how they must begin."""
    scoring, board, said = position.parameters.scoring, position.board, frozenset(position.said)
    chances = _chances(scoring, board)
    plans = [Plan(0, 0, -1, board, chances, said, position.streak, position.word_found)]
    for letter in letters:
        longer: list[Plan] = []
        for count, plan in enumerate(plans, 1):
            longer += _extend(scoring, plan, letter)
            if count % _PLANS_BETWEEN_YIELDS == 0:
                yield
        if first_column is not None:
            longer = [plan for plan in longer if plan.column == first_column]
        if not longer:
            break
        plans = sorted(longer, key=attrgetter("worth"), reverse=True)[:width]
        yield
    return plans


def _extend(scoring: Scoring, plan: Plan, letter: str) -> Iterator[Plan]:
    in_line = scoring.finder.chances
    for column in boards.open_columns(plan.board):
        square = boards.landing(plan.board, column)
        board = boards.put(plan.board, square, letter)
        settled = settle(scoring, board, square, plan.said, plan.streak, plan.word_found, 1)
        if settled.result.steps:
            board = settled.board
            chances = _chances(scoring, board)
        else:
            chances = plan.chances
            for line in boards.LINES_THROUGH[square]:
                squares = boards.LINES[line]
                chances += in_line(board[squares]) - in_line(plan.board[squares])
        points = plan.points + settled.result.points
        yield Plan(
            points + _EMPTY_SQUARE_POINTS * board.count(boards.EMPTY) + _CHANCE_POINTS * chances,
            points,
            column if plan.column < 0 else plan.column,
            board,
            chances,
            plan.said.union(settled.fresh) if settled.fresh else plan.said,
            settled.streak,
            settled.word_found,
        )


def _chances(scoring: Scoring, board: str) -> int:
    return sum([scoring.finder.chances(board[line]) for line in boards.LINES])


def missed_drop(before: Position, after: Position, end: Position) -> MissedMove | None:
    """The best drop on offer, from the queue or the slot, if it beats the drop or hold made.

    It must make a word that the seat had still not made by the `end`, and it names only those.
    The day's prize for another drop is left out: it depends on the player's other games.
    """
    if after.last is None and after.used == before.used:
        return None
    got = after.score - before.score
    sources = [False] * bool(before.in_view) + [True] * (before.held is not None)
    best, most = None, got
    for from_slot in sources:
        for column in boards.open_columns(before.board):
            other = drop(before, column, from_slot=from_slot, streak_day=0)
            points = other.score - before.score
            words = [word for word in other.said[len(before.said) :] if word not in end.said]
            if points > most and words:
                move = {"type": "drop", "column": column} | ({"held": True} if from_slot else {})
                best, most = MissedMove(move, words, points, got), points
    return best
