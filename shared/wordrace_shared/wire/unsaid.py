"""Unsaid's moves and fields. Letters are upper case, and `?` is a letter that is face down."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from .common_moves import BaseMove


class Drop(BaseMove, tag="drop", frozen=True):
    column: Annotated[int, Meta(ge=0, le=6)]
    held: bool = False


class Hold(BaseMove, tag="hold", frozen=True):
    pass


class FoundWord(Struct, frozen=True, gc=False):
    word: str
    direction: Literal["across", "down"]
    column: int
    row: int
    repeat: bool
    points: int


class StayingWord(Struct, frozen=True, gc=False):
    """A word that is still on the board: a `repeat` on a level that keeps them, or else one that
    waits for the word of the day."""

    word: str
    direction: Literal["across", "down"]
    column: int
    row: int
    repeat: bool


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


class UnsaidSeatFields(Struct, kw_only=True):
    columns: list[str] | UnsetType = UNSET
    current: str | UnsetType | None = UNSET
    queue: str | UnsetType = UNSET
    held: str | UnsetType | None = UNSET
    holds: int | UnsetType = UNSET
    hints: int | UnsetType = UNSET
    hint: int | UnsetType | None = UNSET
    letters_left: int | UnsetType = UNSET
    # The game's fresh words, in order.
    said: list[str] | UnsetType = UNSET
    word_found: bool | UnsetType = UNSET
    # Empty while a tile on the board may be face down.
    staying: list[StayingWord] | UnsetType = UNSET
    # Null unless the last move was a drop.
    last: DropResult | UnsetType | None = UNSET
    # Where that drop's letter landed, and which it was.
    last_column: int | UnsetType | None = UNSET
    last_letter: str | UnsetType | None = UNSET
