"""Tells a game worker how far a match or a tournament had got, so that it can notice a loss."""

import asyncio

import asyncpg

from wordrace_shared.contracts.errors import Refusal, unavailable
from wordrace_shared.contracts.ids import is_id

from .. import database
from ..projections.progress import number_in
from ..projections.tournament_state import id_in
from .answer import TIMEOUT_S


async def entries_seen(pool: asyncpg.Pool, request: bytes) -> int:
    """The number of the key's last entry that changed a table, or 0."""
    key = request.decode("ascii", "replace")
    if not is_id(key):
        raise Refusal(400, "bad_request", "That is not a key of the log.")
    table = "tournaments" if id_in(key) else "matches"
    try:
        async with asyncio.timeout(TIMEOUT_S), database.snapshot(pool) as db:
            state = await db.fetchval(f"SELECT state FROM {table} WHERE id = $1", id_in(key) or key)
    except database.UNAVAILABLE:
        raise unavailable("The leaderboards' database") from None
    return number_in(state)
