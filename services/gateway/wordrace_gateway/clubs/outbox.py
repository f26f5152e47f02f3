"""Carries bans, removals and the end of a club from PostgreSQL into the tournaments' logs.

A row is written before a player is entered in a tournament, so a later change finds every
tournament that must hear of it. The transaction that makes the change marks those rows as behind.
Whoever then gets a `Bar` into the log clears the mark, even if the process that began it has died.

Each `Enter` and each `Bar` takes the row's next order, and a tournament ignores one that is lower
than the last. So they may be sent twice, late or by two gateways, with no lock held meanwhile.
"""

import asyncio
import contextlib

import asyncpg

from wordrace_shared.contracts.commands import Actor
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.tournament_commands import Bar, CloseAgenda
from wordrace_shared.runtime.clock import Clock

from ..backend.database import Connection, Database
from ..backend.services import Services

_FLUSH_TIMEOUT_S = 3.0
_SWEEP_PERIOD_S = 2.0
_BATCH_SIZE = 200
_AT_ONCE = 8
# By this time, a command that would have made the tournament has long expired.
_NEVER_MADE_MS = 60_000
_BEHIND = """
    SELECT e.*, p.banned, p.erased, m.role IS NULL AS removed
    FROM tournament_entries e JOIN players p ON p.id = e.player_id
        LEFT JOIN club_members m USING (club_id, player_id)
    WHERE e.behind_order IS NOT NULL"""


async def enter(
    db: Connection, club_id: str, tournament_id: str, player_ids: list[str], now_ms: int
) -> dict[Actor, int]:
    """Returns those who are members and not banned, in the order given, each with their order.

    The locks make a ban or a removal wait until it can see the new rows.
    """
    players = await db.fetch(
        "SELECT id, bot FROM players WHERE id = ANY($1) AND NOT banned ORDER BY id FOR SHARE",
        player_ids,
    )
    bots = {row["id"]: row["bot"] for row in players}
    entered = await db.fetch(
        """INSERT INTO tournament_entries AS e
           SELECT player_id, $3, club_id, $4, $4 FROM club_members
           WHERE club_id = $1 AND player_id = ANY($2) FOR KEY SHARE
           ON CONFLICT (player_id, tournament_id)
               DO UPDATE SET last_order = greatest(e.last_order + 1, $4)
           RETURNING player_id, last_order""",
        *(club_id, list(bots), tournament_id, now_ms),
    )
    orders = {row["player_id"]: row["last_order"] for row in entered}
    return {Actor(each, bots[each]): orders[each] for each in player_ids if each in orders}


async def mark_behind(
    db: Connection, player_id: str, now_ms: int, club_id: str | None = None
) -> None:
    await db.execute(
        """UPDATE tournament_entries SET last_order = greatest(last_order + 1, $2),
               behind_order = greatest(last_order + 1, $2)
           WHERE player_id = $1 AND club_id = coalesce($3, club_id)""",
        *(player_id, now_ms, club_id),
    )


async def forget(db: Connection, tournament_id: str, player_ids: list[str]) -> None:
    """For a tournament that the game service refused to make."""
    query = "DELETE FROM tournament_entries WHERE tournament_id = $1 AND player_id = ANY($2)"
    await db.execute(query, tournament_id, player_ids)


async def has_entered(db: Connection, club_id: str, player_id: str) -> bool:
    query = "SELECT true FROM tournament_entries WHERE player_id = $1 AND club_id = $2 LIMIT 1"
    return bool(await db.fetchval(query, player_id, club_id))


class Outbox:
    def __init__(self, database: Database, services: Services, clock: Clock) -> None:
        self._database, self._services, self._clock = database, services, clock

    async def flush(self, player_id: str) -> bool:
        """Sends what is owed for one player. Returns false if some is left for a later sweep."""
        query = f"{_BEHIND} AND e.player_id = $1 ORDER BY e.entered_ms DESC LIMIT $2"
        try:
            async with asyncio.timeout(_FLUSH_TIMEOUT_S):
                behind = await self._database.fetch(query, player_id, _BATCH_SIZE)
                return await self._send_all(behind) and len(behind) < _BATCH_SIZE
        except (Refusal, TimeoutError):
            return False

    async def keep_sweeping(self) -> None:
        fetch = self._database.fetch_promptly
        gone = "SELECT id FROM clubs WHERE agenda_behind ORDER BY random() LIMIT $1"
        while True:
            await asyncio.sleep(_SWEEP_PERIOD_S)
            with contextlib.suppress(Refusal):
                query = f"{_BEHIND} ORDER BY random() LIMIT $1"
                await self._send_all(await fetch(query, _BATCH_SIZE))
                for club in await fetch(gone, _BATCH_SIZE):
                    await self._services.ask(CloseAgenda(club["id"]))
                    await fetch("UPDATE clubs SET agenda_behind = false WHERE id = $1", club["id"])

    async def _send_all(self, entries: list[asyncpg.Record]) -> bool:
        """It gives up at the first few that all fail, since the game service is then away."""
        all_sent = True
        for start in range(0, len(entries), _AT_ONCE):
            sent = await asyncio.gather(*map(self._send, entries[start : start + _AT_ONCE]))
            if not any(sent):
                return False
            all_sent &= all(sent)
        return all_sent

    async def _send(self, entry: asyncpg.Record) -> bool:
        which = (entry["player_id"], entry["tournament_id"], entry["behind_order"])
        player_id, tournament_id, order = which
        needless = entry["erased"]
        try:
            bar = Bar(tournament_id, player_id, entry["banned"], entry["removed"], order)
            await self._services.ask(bar)
        except Refusal as refusal:
            needless = refusal.status == 404
            if not needless or self._clock() < entry["entered_ms"] + _NEVER_MADE_MS:
                return False
        settle = (
            "DELETE FROM tournament_entries"
            if needless
            else "UPDATE tournament_entries SET behind_order = NULL"
        )
        try:
            await self._database.fetch(
                f"{settle} WHERE player_id = $1 AND tournament_id = $2 AND behind_order = $3",
                *which,
            )
        except Refusal:
            return False
        return True
