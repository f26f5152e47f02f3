"""Which words stand in a line."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from ..word_lists import WordLists
from .board import EMPTY, SIZE

SHORTEST = 3
_CACHED_LINES = 1 << 14

# Where in its line a word starts, and the word.
Span = tuple[int, str]


class Finder:
    def __init__(self, lists: WordLists, familiar_length: int) -> None:
        self.words = frozenset(
            word for word in lists.valid if len(word) > familiar_length or word in lists.familiar
        )
        self._openings = frozenset(word[:SHORTEST] for word in self.words)
        self._gaps = Counter(
            word[:at] + EMPTY + word[at + 1 :]
            for word in self.words
            if len(word) == SHORTEST
            for at in range(SHORTEST)
        )
        self.spans = lru_cache(_CACHED_LINES)(self._spans)
        self.chances = lru_cache(_CACHED_LINES)(self._chances)

    def _chances(self, line: str) -> int:
        """In how many ways one more letter could make a shortest word in the line."""
        gaps = self._gaps
        return sum([gaps.get(line[at : at + SHORTEST], 0) for at in range(SIZE - SHORTEST + 1)])

    def _spans(self, line: str) -> tuple[Span, ...]:
        """Every word in the line, from its start, and the longer first where two start together."""
        return tuple(
            [
                (start, line[start:end])
                for start in range(SIZE - SHORTEST + 1)
                if line[start : start + SHORTEST] in self._openings
                for end in range(SIZE, start + SHORTEST - 1, -1)
                if line[start:end] in self.words
            ]
        )


def waits(line: str, span: Span, awaited: str) -> bool:
    """The word lies inside squares where the word of the day could still be completed."""
    start, word = span
    if word not in awaited or word == awaited:
        return False
    first = max(0, start + len(word) - len(awaited))
    return any(
        all(tile in (EMPTY, letter) for tile, letter in zip(line[at:], awaited, strict=False))
        for at in range(first, min(start, SIZE - len(awaited)) + 1)
    )


def outermost(spans: Sequence[Span]) -> list[Span]:
    """Leave out each word that lies inside another. `spans` is in `Finder.spans`' order."""
    kept = []
    reach = 0
    for start, word in spans:
        if start + len(word) > reach:
            reach = start + len(word)
            kept.append((start, word))
    return kept
