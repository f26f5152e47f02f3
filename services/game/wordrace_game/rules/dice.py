"""Choices that follow from a text. Python's `random` may change, and a deal never may."""

from collections.abc import Sequence
from hashlib import sha256
from typing import TypeVar

T = TypeVar("T")


class Dice:
    def __init__(self, source: str) -> None:
        self._source = source
        self._rolls = 0

    def below(self, bound: int) -> int:
        self._rolls += 1
        return int.from_bytes(sha256(f"{self._source}:{self._rolls}".encode()).digest()) % bound

    def between(self, least: int, most: int) -> int:
        return least + self.below(most - least + 1)

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def sample(self, items: Sequence[T], count: int) -> list[T]:
        """`count` different items, in any order."""
        left = list(items)
        return [left.pop(self.below(len(left))) for _ in range(count)]
