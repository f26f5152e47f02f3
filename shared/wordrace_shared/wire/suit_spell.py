"""Suit Spell's cards and plays."""

from msgspec import Struct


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
