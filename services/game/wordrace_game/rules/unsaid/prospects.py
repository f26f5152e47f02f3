"""What any letter would do in each column: the words that it would make, or leave one short."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from string import ascii_uppercase

from msgspec import Struct

from . import board as boards
from .board import EMPTY, LINES, SIZE
from .drop import settle
from .finder import SHORTEST
from .position import Position

SETUP_LENGTHS = (3, 4, 5)
_CACHED = 1 << 12
# An empty square on which no letter could land yet.
_OUT_OF_REACH = "#"

# For each of `SETUP_LENGTHS`, how many words each letter would leave one drop short.
Setups = Sequence[Mapping[str, int]]


class Prospect(Struct, frozen=True, gc=False):
    """Of one column. `makers` are the letters that would make a fresh word there."""

    makers: set[str]
    across: Setups
    down: Setups


def points_for(position: Position, column: int, letter: str) -> int:
    square = boards.landing(position.board, column)
    board, scoring = boards.put(position.board, square, letter), position.parameters.scoring
    settled = settle(scoring, board, square, position.said, position.streak, position.word_found, 1)
    return settled.result.points


class Prospects:
    def __init__(self, words: frozenset[str]) -> None:
        self._words = words
        self._having = {length: _index(words, length) for length in SETUP_LENGTHS}
        self._in_line = lru_cache(_CACHED)(self._read_line)
        self._fitting = lru_cache(_CACHED)(self._count_fitting)

    def of(self, position: Position) -> dict[int, Prospect]:
        """For each column that has room."""
        columns, said = boards.to_columns(position.board), position.said
        prospects = {}
        for column in boards.open_columns(position.board):
            row = len(columns[column])
            tiles = zip(position.board[LINES[row]], columns, strict=True)
            line = "".join([tile if len(stack) >= row else _OUT_OF_REACH for tile, stack in tiles])
            left = line[:column].rpartition(_OUT_OF_REACH)[2]
            right = line[column + 1 :].partition(_OUT_OF_REACH)[0]
            made_across, across = self._in_line(left, right)
            made_down, down = self._in_line(EMPTY * (row < SIZE - 1), columns[column][::-1])
            makers = {letter for letter, word in made_across + made_down if word not in said}
            prospects[column] = Prospect(makers, across, down)
        return prospects

    def _read_line(self, left: str, right: str) -> tuple[list[tuple[str, str]], Setups]:
        """For a square between these: each letter with a word that it makes, and the setups."""
        made = []
        setups: list[Counter[str]] = [Counter() for _ in SETUP_LENGTHS]
        for before in range(len(left) + 1):
            head = left[len(left) - before :]
            for after in range(max(0, SHORTEST - 1 - before), len(right) + 1):
                tail, length = right[:after], before + 1 + after
                gaps = head.count(EMPTY) + tail.count(EMPTY)
                if not gaps:
                    spelt = {head + letter + tail: letter for letter in ascii_uppercase}
                    made += [(spelt[word], word) for word in self._words.intersection(spelt)]
                elif gaps == 1 and length in SETUP_LENGTHS:
                    setups[SETUP_LENGTHS.index(length)].update(self._fitting(head, tail))
        return made, setups

    def _count_fitting(self, head: str, tail: str) -> dict[str, int]:
        """How many words fit with each letter between these, in which `EMPTY` is any letter."""
        having = self._having[len(head) + 1 + len(tail)]
        fitting = -1
        for words, tile in zip(having, head + EMPTY + tail, strict=True):
            if tile != EMPTY:
                fitting &= words[tile]
        between = having[len(head)].items() if fitting else ()
        return {letter: n for letter, words in between if (n := (fitting & words).bit_count())}


def _index(words: frozenset[str], length: int) -> list[dict[str, int]]:
    """For each place and letter, the words of this length that have it there, as a bit each."""
    text = "".join([word for word in words if len(word) == length]).encode()
    alphabet = ascii_uppercase.encode()
    bits = {
        chr(letter): bytes.maketrans(alphabet, bytes([b"01"[each == letter] for each in alphabet]))
        for letter in alphabet
    }
    return [
        {letter: int(b"0" + text[at::length].translate(table), 2) for letter, table in bits.items()}
        for at in range(length)
    ]
