"""Suit Spell's moves, as they are stored."""

from ..moves import Move


class Play(Move, tag="play", frozen=True):
    cards: tuple[int, ...]


class Hint(Move, tag="hint", frozen=True):
    hint: str | None = None


class Done(Move, tag="done", frozen=True):
    pass
