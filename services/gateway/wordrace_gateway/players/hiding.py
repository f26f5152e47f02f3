"""Carries bans, erasures and marks from PostgreSQL into the log, which the leaderboards follow.

The transaction that changes a player also sets a flag that the log is behind. Whoever then gets the
change into the log clears it, so the work is finished even if the process that began it dies.
"""

import asyncio
import contextlib
from collections.abc import Callable
from typing import NamedTuple

from wordrace_shared.contracts.commands import HidePlayer, MarkBot
from wordrace_shared.contracts.errors import Refusal

from ..backend.database import Database
from ..backend.services import Services

# Well inside the time for which PostgreSQL lets a transaction stand idle.
_ASK_TIMEOUT_S = 3.0
_MAX_TRIES = 3
_SWEEP_PERIOD_S = 2.0
_SWEEP_SIZE = 100


class Fact(NamedTuple):
    """Something about a player that the log must hear: its SQL, its flag, and its command."""

    value: str
    behind: str
    command: Callable[[str, bool, int | None], HidePlayer | MarkBot]


HIDDEN = Fact("banned OR erased", "log_behind", HidePlayer)
MARKED = Fact("marked", "mark_behind", MarkBot)


async def try_to_log(
    database: Database, services: Services, player_id: str, fact: Fact = HIDDEN
) -> bool:
    """Returns false if it is left for a later sweep.

    The row's lock puts a ban and its lifting in order here, and the command's `after` keeps that
    order on the way to the log. Each try reads the row again, which fails if the lock is lost.
    """
    after: int | None = 0
    read = f"SELECT {fact.value} FROM players WHERE id = $1 AND {fact.behind} FOR UPDATE"
    try:
        async with database.transaction() as db:
            for _ in range(_MAX_TRIES):
                value = await db.fetchval(read, player_id)
                if value is None:
                    return True
                try:
                    async with asyncio.timeout(_ASK_TIMEOUT_S):
                        after = await services.ask(fact.command(player_id, value, after))
                except TimeoutError:
                    # If it left the transaction, it would be logged as PostgreSQL's.
                    return False
                if after is None:
                    done = f"UPDATE players SET {fact.behind} = false WHERE id = $1"
                    await db.execute(done, player_id)
                    return True
    except Refusal:
        pass
    return False


async def keep_sweeping(database: Database, services: Services) -> None:
    while True:
        await asyncio.sleep(_SWEEP_PERIOD_S)
        for fact in (HIDDEN, MARKED):
            query = f"SELECT id FROM players WHERE {fact.behind} ORDER BY random() LIMIT $1"
            with contextlib.suppress(Refusal):
                for row in await database.fetch_promptly(query, _SWEEP_SIZE):
                    if not await try_to_log(database, services, row["id"], fact):
                        break
