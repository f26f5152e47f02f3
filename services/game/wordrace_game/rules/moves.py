"""Moves as the rules read them. Each game defines its own, in its own folder.

They mirror the API's types and are kept apart from them on purpose. The API may tighten a bound,
but a stored match must stay readable for ever.
"""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from wordrace_shared.contracts.events import StoredMove


class Move(Struct, frozen=True, omit_defaults=True, tag_field="type", gc=False):
    n: Annotated[int, Meta(ge=0)]


class Resign(Move, tag="resign", frozen=True):
    """Every game has it, and the match deals with it."""


def as_stored(move: Move) -> StoredMove:
    stored: StoredMove = msgspec.to_builtins(move)
    return stored
