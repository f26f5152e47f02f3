"""Whether one player may invite others. A block and the setting get the same refusal."""

import contextlib

import msgspec

from wordrace_shared.contracts.commands import Look
from wordrace_shared.contracts.errors import Refusal, not_accepting
from wordrace_shared.contracts.games import HOUSE_BOTS
from wordrace_shared.contracts.ids import is_id
from wordrace_shared.contracts.queries import GetHeadToHead

from .. import limits
from ..backend.database import Database, DatabaseAway
from ..backend.services import Services
from ..players.accounts import unknown_player
from ..players.mentions import Document
from . import blocks

_INVITED = """
    SELECT id, name, known_only AND NOT EXISTS (
               SELECT FROM club_members theirs JOIN club_members mine USING (club_id)
                   JOIN clubs c ON c.id = club_id AND NOT c.shut
               WHERE theirs.player_id = players.id AND mine.player_id = $1) AS rivals_only
    FROM players WHERE id = ANY($2) AND NOT (banned OR erased)"""


class Invitations:
    def __init__(self, database: Database, services: Services, limiter: limits.Limiter) -> None:
        self._database, self._services, self._limiter = database, services, limiter

    async def screen(self, player_id: str, named: tuple[str, ...]) -> tuple[str, ...]:
        """Returns each of them once, or refuses."""
        if player_id in named:
            raise Refusal(400, "bad_invite", "You have a seat already, so leave yourself out.")
        if not HOUSE_BOTS.keys().isdisjoint(named):
            raise Refusal(400, "bad_invite", "A house bot needs no invitation. Name it in `bots`.")
        if not all(map(is_id, named)):
            raise unknown_player()
        invited = list(dict.fromkeys(named))
        self._limiter.spend(limits.INVITATIONS, player_id, len(invited))
        if await self._check_welcome(player_id, invited) < len(invited):
            raise unknown_player()
        return tuple(invited)

    async def screen_rematch(self, player_id: str, match_id: str) -> bool:
        """Returns whether every rival has blocked the player, who may then accept but not offer.

        If only some have, the rest get their rematch, and no blocker's inbox shows the offer.
        """
        match = await self._look(match_id)
        seated = {seat["player"]["id"] for seat in match["seats"]}
        rivals = list(seated - {player_id, *HOUSE_BOTS})
        if player_id not in seated or not rivals:
            return False
        next_id = match["next_match_id"]
        again = next_id is not None and (await self._look(next_id))["status"] == "cancelled"
        # Only a race that was played earns one offer. Any other is an invitation like the rest.
        unplayed = match["status"] == "cancelled" and (again or next_id is None)
        if again or unplayed:
            self._limiter.spend(limits.INVITATIONS, player_id, len(rivals))
        if self._database.away:
            return False
        with contextlib.suppress(DatabaseAway):
            if unplayed:
                await self._check_welcome(player_id, rivals)
            async with self._database.connection() as db:
                return set(rivals) == await blocks.blockers_among(db, player_id, rivals)
        return False

    async def _look(self, match_id: str) -> Document:
        match: Document = msgspec.json.decode(await self._services.ask_json(Look(match_id, None)))
        return match

    async def _check_welcome(self, player_id: str, invited: list[str]) -> int:
        """Returns how many of them still play here."""
        async with self._database.connection() as db:
            found = await db.fetch(_INVITED, player_id, invited)
            blockers = await blocks.blockers_among(db, player_id, invited)
        for row in found:
            welcome = row["id"] not in blockers
            if welcome and row["rivals_only"]:
                record = await self._services.ask(GetHeadToHead(player_id, row["id"]))
                welcome = record.wins + record.losses + record.draws > 0
            if not welcome:
                raise not_accepting(f"\u2068{row['name']}\u2069")
        return len(found)
