"""A player's inbox: the leaderboard service makes it, and PostgreSQL here says what is read."""

from collections.abc import Collection
from typing import NamedTuple

import msgspec

from wordrace_shared.contracts.queries import GetInbox
from wordrace_shared.wire.inbox import MAX_ITEMS, Inbox

from ..backend.database import Connection, Database
from ..backend.services import Services
from ..players import accounts
from ..players.directory import Directory
from ..players.mentions import Document, players_in
from . import blocks

# Marks are kept for items that have left the inbox too, since one comes back if a block is lifted.
MAX_READS_KEPT = 5 * MAX_ITEMS


class Reading(NamedTuple):
    inbox: Document
    club_ids: frozenset[str]


class Inboxes:
    def __init__(self, database: Database, services: Services, directory: Directory) -> None:
        self._database, self._services, self._directory = database, services, directory

    async def read(self, player_id: str) -> Reading:
        async with self._database.connection() as db:
            blocked, clubs = await blocks.made_by(db, player_id), await _clubs(db, player_id)
            read = set(await reads_of(db, player_id))
        query = GetInbox(player_id, tuple(clubs), blocked)
        inbox = msgspec.json.decode(await self._services.ask_json(query))
        await self._directory.fill(players_in(inbox, Inbox))
        for item in inbox["items"]:
            item["read"] = item["id"] in read
            if item["tournament"]:
                item["tournament"]["club_name"] = clubs[item["tournament"]["club_id"]]
        return Reading(_counted(inbox), frozenset(clubs))

    async def mark_read(self, player_id: str, ids: Collection[str] | None, now_ms: int) -> Document:
        """Ids that are not in the inbox are passed over."""
        inbox = (await self.read(player_id)).inbox
        for item in inbox["items"]:
            item["read"] |= ids is None or item["id"] in ids
        read = [item["id"] for item in inbox["items"] if item["read"]]
        async with self._database.transaction() as db:
            await accounts.lock(db, player_id)
            await db.execute(
                "INSERT INTO inbox_reads SELECT $1, unnest($2::text[]), $3 ON CONFLICT DO NOTHING",
                *(player_id, read, now_ms),
            )
            await db.execute(
                """DELETE FROM inbox_reads WHERE player_id = $1 AND item_id IN (
                       SELECT item_id FROM inbox_reads WHERE player_id = $1
                       ORDER BY item_id = ANY($2) DESC, read_ms DESC OFFSET $3)""",
                *(player_id, read, MAX_READS_KEPT),
            )
        return _counted(inbox)


async def reads_of(db: Connection, player_id: str) -> list[str]:
    query = "SELECT item_id FROM inbox_reads WHERE player_id = $1 ORDER BY read_ms, item_id"
    return [row["item_id"] for row in await db.fetch(query, player_id)]


async def erase(db: Connection, player_id: str) -> None:
    await db.execute("DELETE FROM inbox_reads WHERE player_id = $1", player_id)


async def _clubs(db: Connection, player_id: str) -> dict[str, str]:
    query = """SELECT id, name FROM club_members JOIN clubs ON id = club_id
               WHERE player_id = $1 AND NOT shut"""
    return {row["id"]: row["name"] for row in await db.fetch(query, player_id)}


def _counted(inbox: Document) -> Document:
    return inbox | {"unread": sum(not item["read"] for item in inbox["items"])}
