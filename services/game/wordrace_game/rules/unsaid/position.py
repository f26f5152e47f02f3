"""One seat's game, and the moves that change it.

A tile's *mark* is its place in the letter sequence, written as one character. Marks lie on a second
board that clears and falls with the first, so a view can tell which tiles to turn face down.
"""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.wire.unsaid import DropResult

from . import board as boards
from .drop import Scoring, Settled, settle
from .letters import next_block

# The current letter and the queue.
IN_VIEW = 4
_FIRST_MARK = ord(boards.EMPTY) + 1


class Parameters(Struct, frozen=True):
    """What a game is given at its start."""

    scoring: Scoring
    seed: str
    length: int
    hints: int

    def __repr__(self) -> str:
        """Without the seed, which must reach no log."""
        return f"Parameters({self.scoring.level.name}, {self.length} letters)"


class LastDrop(Struct, frozen=True, gc=False):
    """`word_marks` has those of each word of each step."""

    result: DropResult
    column: int
    place: int
    word_marks: Sequence[Sequence[str]]


class Position(Struct, frozen=True, gc=False):
    parameters: Parameters
    # The sequence from its start to at least the end of the queue.
    letters: str
    holds: int
    hints: int
    # Letters that have left the queue, for the board or for the slot.
    used: int = 0
    board: str = boards.EMPTY_BOARD
    marks: str = boards.EMPTY_BOARD
    # The held letter's place in the sequence.
    held: int | None = None
    hint: int | None = None
    score: int = 0
    finished: bool = False
    said: tuple[str, ...] = ()
    said_marks: tuple[str, ...] = ()
    streak: tuple[str, ...] = ()
    word_found: bool = False
    feats: tuple[str, ...] = ()
    last: LastDrop | None = None

    @property
    def in_view(self) -> str:
        return self.letters[self.used : self.used + IN_VIEW]

    def __repr__(self) -> str:
        """Without letters, which must reach no log."""
        return f"Position(used={self.used}, score={self.score}, finished={self.finished})"


def mark(place: int) -> str:
    return chr(_FIRST_MARK + place)


def start(parameters: Parameters) -> Position:
    return Position(
        parameters, _letters(parameters, "", 0), parameters.scoring.tables.holds, parameters.hints
    )


def drop(position: Position, column: int, *, from_slot: bool, streak_day: int) -> Position:
    parameters, held, used = position.parameters, position.held, position.used
    if from_slot:
        if held is None:
            raise Refusal(409, "slot_empty", "You are not holding a letter.")
        place, held = held, None
    else:
        _need_a_letter(position)
        place, used = used, used + 1
    if not 0 <= column < boards.SIZE:
        raise Refusal(400, "unknown_column", f"Choose a column from 0 to {boards.SIZE - 1}.")
    square = boards.landing(position.board, column)
    if square < 0:
        raise Refusal(409, "column_full", "That column is full. Choose another.")

    board = boards.put(position.board, square, position.letters[place])
    marks = boards.put(position.marks, square, mark(place))
    said, said_marks, feats = position.said, position.said_marks, position.feats
    settled = settle(
        parameters.scoring, board, square, said, position.streak, position.word_found, streak_day
    )
    word_marks: Sequence[Sequence[str]] = ()
    if settled.result.steps:
        marks, word_marks, fresh_marks = _follow(marks, settled)
        said, said_marks = said + tuple(settled.fresh), said_marks + fresh_marks
        feats += _feats(settled.result)
    return Position(
        parameters=parameters,
        letters=_letters(parameters, position.letters, used),
        holds=position.holds,
        hints=position.hints,
        used=used,
        board=settled.board,
        marks=marks,
        held=held,
        score=position.score + settled.result.points,
        finished=boards.EMPTY not in settled.board or (used == parameters.length and held is None),
        said=said,
        said_marks=said_marks,
        streak=settled.streak,
        word_found=settled.word_found,
        feats=feats,
        last=LastDrop(settled.result, column, place, word_marks),
    )


def hold(position: Position) -> Position:
    _need_a_letter(position)
    if position.held is not None:
        raise Refusal(409, "slot_taken", "Drop the held letter before you hold another.")
    if not position.holds:
        raise Refusal(409, "no_holds_left", "You have used all your holds.")
    return replace(
        position,
        letters=_letters(position.parameters, position.letters, position.used + 1),
        used=position.used + 1,
        held=position.used,
        holds=position.holds - 1,
        hint=None,
        last=None,
    )


def check_hint(position: Position) -> None:
    _need_a_letter(position)
    if position.hint is not None:
        raise Refusal(409, "hint_on_show", "A hint is already on show. Drop or hold first.")
    if not position.hints:
        raise Refusal(409, "no_hints_left", "You have no hints to take in this game.")


def show_hint(position: Position, column: int) -> Position:
    if column not in boards.open_columns(position.board):
        raise Refusal(422, "bad_advice", "A hint must name a column that has room.")
    return replace(position, hint=column, hints=position.hints - 1, last=None)


def _need_a_letter(position: Position) -> None:
    if position.used == position.parameters.length:
        raise Refusal(409, "no_letters_left", "The queue is empty. Drop the held letter.")


def _letters(parameters: Parameters, letters: str, used: int) -> str:
    if used + IN_VIEW <= len(letters) or len(letters) == parameters.length:
        return letters
    return (letters + next_block(parameters.seed, parameters.scoring.level, len(letters)))[
        : parameters.length
    ]


def _follow(marks: str, settled: Settled) -> tuple[str, list[list[str]], tuple[str, ...]]:
    """Take the marks through the steps: what is left, each word's, and the fresh words'."""
    word_marks = []
    fresh = []
    for step, words in zip(settled.result.steps, settled.squares, strict=True):
        taken = ["".join([marks[square] for square in squares]) for squares in words]
        word_marks.append(taken)
        fresh += [each for word, each in zip(step.words, taken, strict=True) if not word.repeat]
        marks = boards.clear(marks, set().union(*words))
    return marks, word_marks, tuple(fresh)


def _feats(result: DropResult) -> tuple[str, ...]:
    feats = [feat for step in result.steps for feat in (step.combo, step.hand) if feat]
    if result.clean_sweep:
        feats.append("clean_sweep")
    if result.word_of_the_day:
        feats.append("word_of_the_day")
    return tuple(feats)
