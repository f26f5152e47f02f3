"""What every move has, and the moves that several games share."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

MoveNumber = Annotated[int, Meta(ge=0, le=1_000_000)]


class BaseMove(Struct, frozen=True, omit_defaults=True, tag_field="type", gc=False):
    n: MoveNumber


class Hint(BaseMove, tag="hint", frozen=True):
    """Suit Spell says which hint it wants. Unsaid has only one."""

    hint: Literal["vowels", "max_score"] | None = None


class Resign(BaseMove, tag="resign", frozen=True):
    pass
