"""What an Unsaid move did. Letters are upper case, and `?` is a letter that is face down."""

from typing import Literal

from msgspec import Struct


class FoundWord(Struct, frozen=True, gc=False):
    word: str
    direction: Literal["across", "down"]
    column: int
    row: int
    repeat: bool
    points: int


class Step(Struct, frozen=True, gc=False):
    words: tuple[FoundWord, ...]
    chain: int
    combo: str | None
    hand: str | None
    points: int


class DropResult(Struct, frozen=True, gc=False):
    steps: tuple[Step, ...]
    clean_sweep: bool
    word_of_the_day: int
    points: int
