"""The schema that a rebuild fills, and the swap that makes it the live one."""

from collections.abc import Awaitable, Callable

import asyncpg

from wordrace_shared.postgres.migrations import lock_schema, upgrade
from wordrace_shared.runtime.settings import SettingsError

from .. import database
from ..database import SCHEMA

STAGING = f"{SCHEMA}_next"
RETIRED = f"{SCHEMA}_old"
MAX_SWAP_TRIES = 20


async def claim(db: database.Connection) -> None:
    """Keeps other rebuilds out for as long as this connection lasts.

    The lock is a transaction's, which stays open, since a pooler keeps nothing else for us.
    """
    await db.execute("BEGIN")
    if not await db.fetchval("SELECT pg_try_advisory_xact_lock(hashtext($1))", STAGING):
        raise SettingsError("Another rebuild is running. Wait for it to finish.")
    await db.execute("SET LOCAL idle_in_transaction_session_timeout = 0")


async def create(builder: asyncpg.Pool) -> None:
    """Also clears away whatever an interrupted rebuild left."""
    async with database.transaction(builder, "BEGIN; SET LOCAL lock_timeout = 0") as db:
        await db.execute(f"DROP SCHEMA IF EXISTS {STAGING}, {RETIRED} CASCADE")
        await upgrade(db, database.MIGRATIONS, STAGING)


async def swap(live: asyncpg.Pool, catch_up: Callable[[], Awaitable[None]]) -> None:
    """Catches up once more with the writers held, so that no row a reader has seen goes missing."""
    for tries_left in reversed(range(MAX_SWAP_TRIES)):
        await catch_up()
        try:
            async with database.transaction(live) as db:
                await lock_schema(db, SCHEMA)
                await db.execute(
                    f"""CREATE SCHEMA IF NOT EXISTS {SCHEMA};
                        CREATE TABLE IF NOT EXISTS cursors ();
                        LOCK cursors IN EXCLUSIVE MODE"""
                )
                await catch_up()
                await db.execute(
                    f"""LOCK cursors IN ACCESS EXCLUSIVE MODE;
                        ALTER SCHEMA {SCHEMA} RENAME TO {RETIRED};
                        ALTER SCHEMA {STAGING} RENAME TO {SCHEMA};
                        SET LOCAL synchronous_commit = on"""
                )
            return
        except database.UNAVAILABLE:
            # A stalled process held a lock, or a projector took this one for stalled.
            if not tries_left:
                raise
            await database.evict_stalled(live)


async def drop(builder: asyncpg.Pool, schema: str) -> None:
    await builder.execute(f"SET LOCAL lock_timeout = 0; DROP SCHEMA {schema} CASCADE")
