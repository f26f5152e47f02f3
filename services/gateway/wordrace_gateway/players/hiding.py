"""Carries bans and erasures from PostgreSQL into the log, which the leaderboards follow.

The transaction that changes a player also sets `log_behind`. Whoever then gets the change into the
log clears it, so the work is finished even if the process that began it dies.
"""

import asyncio
from collections.abc import Awaitable, Callable

from wordrace_shared.contracts.commands import Command, HidePlayer
from wordrace_shared.contracts.errors import Refusal

from ..backend.database import Database

Ask = Callable[[Command], Awaitable[bytes]]

# Well inside the time for which PostgreSQL lets a transaction stand idle.
_ASK_TIMEOUT_S = 3.0
_SWEEP_PERIOD_S = 2.0
_SWEEP_SIZE = 100


async def try_to_log(database: Database, ask: Ask, player_id: str) -> bool:
    """Returns false if it is left for a later sweep."""
    try:
        async with database.transaction() as db:
            # The lock keeps a ban from reaching the log after its own lifting.
            hidden = await db.fetchval(
                "SELECT banned OR erased FROM players WHERE id = $1 AND log_behind FOR UPDATE",
                player_id,
            )
            if hidden is not None:
                await asyncio.wait_for(ask(HidePlayer(player_id, hidden)), _ASK_TIMEOUT_S)
                await db.execute("UPDATE players SET log_behind = false WHERE id = $1", player_id)
    except (Refusal, TimeoutError):
        return False
    return True


async def keep_sweeping(database: Database, ask: Ask) -> None:
    query = "SELECT id FROM players WHERE log_behind ORDER BY random() LIMIT $1"
    while True:
        await asyncio.sleep(_SWEEP_PERIOD_S)
        try:
            behind = await database.fetch_promptly(query, _SWEEP_SIZE)
        except Refusal:
            continue
        for row in behind:
            if not await try_to_log(database, ask, row["id"]):
                break
