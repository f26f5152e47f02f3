"""Suit Spell's moves and fields."""

import re
from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType

from .common_moves import BaseMove

CardIndex = Annotated[int, Meta(ge=0, le=6)]


class Play(BaseMove, tag="play", frozen=True):
    cards: Annotated[tuple[CardIndex, ...], Meta(max_length=7)]


class Done(BaseMove, tag="done", frozen=True):
    pass


class Card(Struct, frozen=True, gc=False):
    """`card` is the rank, with T for ten, and then the suit."""

    card: str
    letter: str


class ScoredPlay(Struct, frozen=True, gc=False):
    """`cards` index the deal. `score` has the cost of the seat's hints taken off."""

    cards: tuple[int, ...]
    word: str
    hand: str
    score: int


class Readout(Struct, frozen=True):
    """What some cards would score. `score` is 0 unless they spell a word."""

    word: str
    valid: bool
    hand: str
    score: int


class SuitSpellSeatFields(Struct, kw_only=True):
    plays: list[ScoredPlay] | UnsetType = UNSET
    plays_left: int | UnsetType = UNSET
    hints_taken: list[str] | UnsetType = UNSET
    # Null until the hint is taken. `max_score` also shows once the seat has locked.
    vowels: int | UnsetType | None = UNSET
    max_score: int | UnsetType | None = UNSET
    best_play: ScoredPlay | UnsetType | None = UNSET


def parse_cards(text: str) -> list[int]:
    """The `cards` of a preview, such as `2,0,5`."""
    if not re.fullmatch(r"([0-9]{1,2}(,[0-9]{1,2}){0,15})?", text):
        raise ValueError("not a list of cards")
    return [int(card) for card in text.split(",") if card]
