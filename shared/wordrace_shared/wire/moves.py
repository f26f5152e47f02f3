"""What a player sends. `n` is the number of moves that the seat has made so far."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

MoveNumber = Annotated[int, Meta(ge=0, le=1_000_000)]
CardIndex = Annotated[int, Meta(ge=0, le=6)]


class _Move(Struct, frozen=True, omit_defaults=True, tag_field="type", gc=False):
    n: MoveNumber


class Drop(_Move, tag="drop", frozen=True):
    column: Annotated[int, Meta(ge=0, le=6)]
    held: bool = False


class Hold(_Move, tag="hold", frozen=True):
    pass


class Hint(_Move, tag="hint", frozen=True):
    """Suit Spell says which hint it wants. Unsaid has only one."""

    hint: Literal["vowels", "max_score"] | None = None


class Play(_Move, tag="play", frozen=True):
    cards: Annotated[tuple[CardIndex, ...], Meta(max_length=7)]


class Done(_Move, tag="done", frozen=True):
    pass


class Resign(_Move, tag="resign", frozen=True):
    pass


Move = Drop | Hold | Hint | Play | Done | Resign
