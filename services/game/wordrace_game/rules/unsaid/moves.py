"""Unsaid's moves, as they are stored."""

from ..moves import Move


class Drop(Move, tag="drop", frozen=True):
    column: int
    held: bool = False


class Hold(Move, tag="hold", frozen=True):
    pass


class Hint(Move, tag="hint", frozen=True):
    """Unsaid has one kind of hint, so a move that names a kind is refused."""

    hint: str | None = None
