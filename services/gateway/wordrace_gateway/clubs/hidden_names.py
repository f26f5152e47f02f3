"""The names that a club's hosts have hidden, and the stand-ins that are shown for them."""

from typing import Any

import msgspec

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.games import HOUSE_BOTS
from wordrace_shared.contracts.requests import Request, reply_type

from .. import limits
from ..backend.database import Connection
from ..backend.services import Services
from ..players.directory import Directory
from ..players.mentions import Document, players_in
from ..players.names import FORMER_NAME, UNKNOWN_NAME
from .cache import ClubCache


def stand_in(number: int) -> str:
    return f"{UNKNOWN_NAME} {number}"


async def set_hidden(db: Connection, club_id: str, player_id: str, hidden: bool) -> None:
    """The club must be locked."""
    if not hidden:
        query = "DELETE FROM club_hidden_names WHERE club_id = $1 AND player_id = $2"
        await db.execute(query, club_id, player_id)
        return
    query = "SELECT number FROM club_members WHERE club_id = $1 AND player_id = $2"
    number = await db.fetchval(query, club_id, player_id) or await db.fetchval(
        "UPDATE clubs SET last_number = last_number + 1 WHERE id = $1 RETURNING last_number",
        club_id,
    )
    query = "INSERT INTO club_hidden_names VALUES ($1, $2, $3) ON CONFLICT DO NOTHING"
    await db.execute(query, club_id, player_id, number)
    await db.execute(
        """DELETE FROM club_hidden_names WHERE club_id = $1 AND player_id IN (
               SELECT h.player_id
               FROM club_hidden_names h LEFT JOIN club_members m USING (club_id, player_id)
               WHERE h.club_id = $1 AND m.role IS NULL ORDER BY h.number DESC OFFSET $2)""",
        *(club_id, limits.MAX_REMOVED),
    )


class ClubNames:
    """Fills in names as `Directory` does, but as one club shows them."""

    def __init__(self, services: Services, directory: Directory, cache: ClubCache) -> None:
        self._services, self._directory, self._cache = services, directory, cache

    async def ask(self, club_id: str, request: Request[Any]) -> Any:
        """The reply as plain JSON, with its names filled in."""
        return (await self.ask_surely(club_id, request))[0]

    async def ask_surely(self, club_id: str, request: Request[Any]) -> tuple[Any, bool]:
        """The same, and false if the database could not be asked, so that a name may be wrong."""
        document = msgspec.json.decode(await self._services.ask_json(request))
        return document, await self._fill(club_id, document, reply_type(request))

    async def _fill(self, club_id: str, document: Any, kind: Any) -> bool:
        players = players_in(document, kind)
        if not players:
            return True
        sure = await self._directory.fill(players)
        try:
            hidden = (await self._cache.facts(club_id)).hidden
        except Refusal:
            known, sure = self._cache.last_known(club_id), False
            if known is None:
                _hide_all(players)
                return False
            hidden = known.hidden
        if hidden:
            _hide(document, players, hidden)
        return sure


def _hide_all(players: list[Document]) -> None:
    for player in players:
        if player["id"] not in HOUSE_BOTS:
            player["name"] = UNKNOWN_NAME


def _hide(document: Any, players: list[Document], hidden: dict[str, int]) -> None:
    for player in players:
        # A former player has no name left to hide, and pages go by theirs to leave out the link.
        if player["id"] in hidden and player["name"] != FORMER_NAME:
            player["name"] = stand_in(hidden[player["id"]])
    if isinstance(document, dict):
        for standing in document.get("tournament", document).get("standings", ()):
            standing["name_hidden"] = standing["player"]["id"] in hidden
