"""Carries bans and erasures from PostgreSQL into the log, which the leaderboards follow.

The transaction that changes a player also sets `log_behind`. Whoever then gets the change into the
log clears it, so the work is finished even if the process that began it dies.
"""

import asyncio

from wordrace_shared.contracts.commands import HidePlayer
from wordrace_shared.contracts.errors import Refusal

from ..backend.database import Database
from ..backend.services import Services

# Well inside the time for which PostgreSQL lets a transaction stand idle.
_ASK_TIMEOUT_S = 3.0
_MAX_TRIES = 3
_SWEEP_PERIOD_S = 2.0
_SWEEP_SIZE = 100


async def try_to_log(database: Database, services: Services, player_id: str) -> bool:
    """Returns false if it is left for a later sweep.

    The row's lock puts a ban and its lifting in order here, and `HidePlayer.after` keeps that order
    on the way to the log. Each try reads the row again, which fails if the lock has been lost.
    """
    after: int | None = 0
    try:
        async with database.transaction() as db:
            for _ in range(_MAX_TRIES):
                hidden = await db.fetchval(
                    "SELECT banned OR erased FROM players WHERE id = $1 AND log_behind FOR UPDATE",
                    player_id,
                )
                if hidden is None:
                    return True
                async with asyncio.timeout(_ASK_TIMEOUT_S):
                    after = await services.ask(HidePlayer(player_id, hidden, after))
                if after is None:
                    done = "UPDATE players SET log_behind = false WHERE id = $1"
                    await db.execute(done, player_id)
                    return True
    except (Refusal, TimeoutError):
        pass
    return False


async def keep_sweeping(database: Database, services: Services) -> None:
    query = "SELECT id FROM players WHERE log_behind ORDER BY random() LIMIT $1"
    while True:
        await asyncio.sleep(_SWEEP_PERIOD_S)
        try:
            behind = await database.fetch_promptly(query, _SWEEP_SIZE)
        except Refusal:
            continue
        for row in behind:
            if not await try_to_log(database, services, row["id"]):
                break
