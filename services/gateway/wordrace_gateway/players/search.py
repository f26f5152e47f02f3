"""Finds players by the start of a name, however its case, spaces and look-alikes were typed."""

from wordrace_shared.wire.players import Player

from ..backend.database import Connection
from . import names, spelling

MAX_FOUND = 20
_AFTER_EVERY_CHARACTER = "\U0010ffff"


async def by_name(db: Connection, typed: str) -> list[Player]:
    """The whole name comes first, and then longer ones by the alphabet."""
    name = names.keyed(spelling.tidy(typed))
    if not name.caseless_key:
        return []
    found = await db.fetch(
        """(SELECT id, name, bot FROM players WHERE shape_key = $1 AND NOT banned)
           UNION ALL
           (SELECT id, name, bot FROM players
            WHERE caseless_key COLLATE "C" BETWEEN $2 AND $3 AND shape_key <> $1 AND NOT banned
            ORDER BY caseless_key COLLATE "C" LIMIT $4)""",
        name.shape_key,
        *(name.caseless_key, name.caseless_key + _AFTER_EVERY_CHARACTER, MAX_FOUND),
    )
    return [Player(*row) for row in found[:MAX_FOUND]]
