"""The club in which the house bots play under `--demo`. It is public, and has no owner."""

import asyncio

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.tournament_commands import HOUSE_CLUB_ID
from wordrace_shared.runtime.clock import Clock

from ..backend.database import Database
from . import rows

_NAME = "The House"
_RETRY_S = 0.5


async def make_if_missing(database: Database, clock: Clock) -> None:
    """It waits for PostgreSQL for as long as it takes."""
    while True:
        try:
            async with database.connection() as db:
                return await rows.create(db, HOUSE_CLUB_ID, _NAME, True, clock())
        except Refusal:
            await asyncio.sleep(_RETRY_S)
