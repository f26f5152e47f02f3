"""What follows when a letter lands.

A board at rest has no word to clear, so a step reads only the lines that have just changed. The one
exception is the step that finds the word of the day, since it frees waiting words in any line.
"""

from collections.abc import Container, Iterable, Sequence
from typing import Literal

from msgspec import Struct

from wordrace_shared.wire.unsaid import DropResult, FoundWord, StayingWord, Step

from . import board as boards
from .board import ALL_LINES, EMPTY, EMPTY_BOARD, LINE_SQUARES, LINES, LINES_THROUGH, SIZE
from .finder import Finder, outermost, waits
from .hands import STREAK_MEMORY, best_hand, streak_hands, word_hands
from .rule_tables import Level, Tables

QUIET = DropResult((), clean_sweep=False, word_of_the_day=0, points=0)

Direction = Literal["across", "down"]
Squares = tuple[int, ...]
Standing = tuple[str, Direction, Squares]


class Scoring(Struct, frozen=True):
    """All that a drop needs and that no move changes."""

    tables: Tables
    level: Level
    finder: Finder
    word_of_the_day: str | None = None
    prize_paid: bool = False


class Settled(Struct, frozen=True, gc=False):
    """`squares` has those of each word of each step, and `fresh` the fresh words in order."""

    board: str
    result: DropResult
    squares: Sequence[Sequence[Squares]]
    fresh: Sequence[str]
    streak: tuple[str, ...]
    word_found: bool


def settle(
    scoring: Scoring,
    board: str,
    square: int,
    said: Container[str],
    streak: tuple[str, ...],
    word_found: bool,
    streak_day: int,
) -> Settled:
    """Play out the steps on a board where a letter has just landed on `square`."""
    tables = scoring.tables
    landed = board
    sought = None if word_found else scoring.word_of_the_day
    lines: Iterable[int] = LINES_THROUGH[square]
    steps: list[Step] = []
    squares: list[list[Squares]] = []
    fresh: list[str] = []
    prize = chain = 0
    while True:
        if sought and (held_by := [line for line in lines if sought in board[LINES[line]]]):
            if not scoring.prize_paid:
                prize = prize_points(tables, streak_day, down=held_by[-1] >= SIZE)
            sought, word_found, lines = None, True, ALL_LINES
        awaited = None if scoring.prize_paid else sought
        standing = _find(scoring, board, lines, awaited, said, fresh)
        if not standing:
            break
        cleared = {square for _, _, word_squares in standing for square in word_squares}
        step, streak = _score(scoring, standing, cleared, chain + 1, said, fresh, streak)
        chain = step.chain
        steps.append(step)
        squares.append([word_squares for _, _, word_squares in standing])
        board = boards.clear(board, cleared)
        lines = boards.lines_disturbed(cleared)
    if not steps and not prize:
        return Settled(board, QUIET, (), (), streak, word_found)
    tiles_before = SIZE * SIZE - landed.count(EMPTY) - 1
    sweep = board == EMPTY_BOARD and tiles_before >= tables.sweep_tiles
    points = sum([step.points for step in steps]) * (tables.sweep_multiplier if sweep else 1)
    result = DropResult(tuple(steps), sweep, prize, points + prize)
    return Settled(board, result, squares, fresh, streak, word_found)


def staying(scoring: Scoring, board: str, said: Container[str]) -> list[StayingWord]:
    """The words on a board at rest. Each is either waiting, or a repeat that its level keeps."""
    keeps_repeats = scoring.level.repeat == "stays"
    if not keeps_repeats and scoring.word_of_the_day is None:
        return []
    words = []
    for line in ALL_LINES:
        for start, word in outermost(scoring.finder.spans(board[LINES[line]])):
            column, row = divmod(LINE_SQUARES[line][start], SIZE)
            direction: Direction = "across" if line < SIZE else "down"
            words.append(StayingWord(word, direction, column, row, keeps_repeats and word in said))
    return words


def prize_points(tables: Tables, streak_day: int, *, down: bool) -> int:
    if streak_day <= 0:
        return 0
    streak_percent = 100 + tables.prize_daily_percent * (min(streak_day, tables.prize_top_day) - 1)
    direction_percent = tables.prize_down_percent if down else 100
    return tables.prize_points * streak_percent * direction_percent // 10_000


def _find(
    scoring: Scoring,
    board: str,
    lines: Iterable[int],
    awaited: str | None,
    said: Container[str],
    fresh: list[str],
) -> list[Standing]:
    standing: list[Standing] = []
    for line in lines:
        text = board[LINES[line]]
        spans: Sequence[tuple[int, str]] = scoring.finder.spans(text)
        if not spans:
            continue
        if awaited:
            spans = [span for span in spans if not waits(text, span, awaited)]
        if scoring.level.repeat == "stays":
            spans = [span for span in spans if span[1] not in said and span[1] not in fresh]
        direction: Direction = "across" if line < SIZE else "down"
        for start, word in outermost(spans):
            standing.append((word, direction, LINE_SQUARES[line][start : start + len(word)]))
    return standing


def _score(
    scoring: Scoring,
    standing: list[Standing],
    cleared: set[int],
    chain: int,
    said: Container[str],
    fresh: list[str],
    streak: tuple[str, ...],
) -> tuple[Step, tuple[str, ...]]:
    """Score one step, and add its fresh words to `fresh`."""
    tables = scoring.tables
    words = []
    hands: list[str] = []
    total = count = 0
    for word, direction, squares in standing:
        repeat = word in fresh or word in said
        points = 0
        if not repeat:
            points = tables.length_points[len(word)]
            for letter in word:
                points += tables.letter_points.get(letter, 0)
            if len(word) == SIZE and direction == "across":
                points *= tables.full_row_multiplier
                hands.append("bedrock")
            hands += word_hands(word, tables)
            if len(word) >= tables.streak_length:
                streak = (*streak, word)[-STREAK_MEMORY:]
                hands += streak_hands(streak)
            fresh.append(word)
            total += points
            count += 1
        elif scoring.level.repeat == "breaks_chain":
            chain = 1
        column, row = divmod(squares[0], SIZE)
        words.append(FoundWord(word, direction, column, row, repeat, points))
    if count and cleared >= boards.BOTTOM_ROW:
        hands.append("bedrock")
    hand = best_hand(hands, tables)
    combo = tables.chain_names.get(min(chain, max(tables.chain_names)))
    points = total * count * chain * (hand.multiplier if hand else 1)
    return Step(tuple(words), chain, combo, hand.id if hand else None, points), streak
