"""Whether one player may invite others. A block and the setting get the same refusal."""

from wordrace_shared.contracts.errors import Refusal, not_accepting
from wordrace_shared.contracts.games import HOUSE_BOTS
from wordrace_shared.contracts.ids import is_id
from wordrace_shared.contracts.queries import GetHeadToHead

from ..backend.database import Database
from ..backend.services import Services
from ..players.accounts import unknown_player
from . import blocks

_INVITED = """
    SELECT id, name, known_only AND NOT EXISTS (
               SELECT FROM club_members theirs JOIN club_members mine USING (club_id)
               WHERE theirs.player_id = players.id AND mine.player_id = $1) AS rivals_only
    FROM players WHERE id = ANY($2) AND NOT (banned OR erased)"""


def tidied(player_id: str, invited: tuple[str, ...]) -> tuple[str, ...]:
    """One who is named twice is invited once."""
    if player_id in invited:
        raise Refusal(400, "bad_invite", "You have a seat already, so leave yourself out.")
    if not HOUSE_BOTS.keys().isdisjoint(invited):
        raise Refusal(400, "bad_invite", "A house bot needs no invitation. Name it in `bots`.")
    if not all(map(is_id, invited)):
        raise unknown_player()
    return tuple(dict.fromkeys(invited))


async def check_welcome(
    database: Database, services: Services, player_id: str, invited: tuple[str, ...]
) -> None:
    async with database.connection() as db:
        found = await db.fetch(_INVITED, player_id, invited)
        blockers = await blocks.blockers_among(db, player_id, list(invited))
    if len(found) < len(invited):
        raise unknown_player()
    for row in found:
        welcome = row["id"] not in blockers
        if welcome and row["rivals_only"]:
            record = await services.ask(GetHeadToHead(player_id, row["id"]))
            welcome = record.wins + record.losses + record.draws > 0
        if not welcome:
            raise not_accepting(f"\u2068{row['name']}\u2069")
