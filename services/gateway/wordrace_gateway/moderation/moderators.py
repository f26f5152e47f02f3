"""Who is a moderator."""

from typing import NamedTuple

from wordrace_shared.contracts.errors import Refusal

from ..backend.database import Database


class Moderator(NamedTuple):
    """A player in the browser, or else the name of whoever ran a command."""

    player_id: str | None = None
    name: str | None = None


async def require_moderator(database: Database, player_id: str) -> None:
    """It is never taken from memory, so taking the role away holds from the next request."""
    query = "SELECT FROM players WHERE id = $1 AND moderator AND NOT (banned OR erased)"
    if not await database.fetch(query, player_id):
        raise Refusal(403, "not_moderator", "Only the site's moderators can do that.")
