"""Fills in players' names, which no other service knows."""

import time

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.runtime.recent import Recent

from ..backend.database import Database
from .mentions import Document
from .names import FORMER_NAME, HOUSE_BOT_NAMES, UNKNOWN_NAME

_TRUST_S = 30
_MAX_REMEMBERED = 100_000


class Directory:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._names: Recent[str, tuple[str, float]] = Recent(_MAX_REMEMBERED)
        self._changes = 0

    def remember(self, player_id: str, name: str) -> None:
        self._names.put(player_id, (name, time.monotonic()))

    def forget(self, player_id: str) -> None:
        self._names.drop(player_id)
        self._changes += 1

    async def fill(self, players: list[Document]) -> bool:
        """Returns false if the database could not be asked, so that a name may be wrong."""
        names, doubtful = dict(HOUSE_BOT_NAMES), []
        oldest_s = time.monotonic() - _TRUST_S
        for player_id in {player["id"] for player in players} - names.keys():
            name, at_s = self._names.get(player_id) or (UNKNOWN_NAME, oldest_s)
            names[player_id] = name
            if at_s <= oldest_s:
                doubtful.append(player_id)
        sure = True
        if doubtful:
            try:
                names |= await self._read(doubtful)
            except Refusal:
                sure = False
        for player in players:
            player["name"] = names[player["id"]]
        return sure

    async def _read(self, player_ids: list[str]) -> dict[str, str]:
        changes = self._changes
        rows = await self._database.fetch_promptly(
            "SELECT id, name FROM players WHERE id = ANY($1) AND NOT (erased OR banned)", player_ids
        )
        names = dict.fromkeys(player_ids, FORMER_NAME) | {row["id"]: row["name"] for row in rows}
        # A name read while it was being changed must not outlive the change.
        if changes == self._changes:
            for player_id, name in names.items():
                self.remember(player_id, name)
        return names
