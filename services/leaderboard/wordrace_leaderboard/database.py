"""How the service reaches its tables, and the locks that let many processes share them.

A writer locks its partitions' rows of `cursors`, which makes their matches' rows its own. Sums and
places come from all partitions, so writers take turns at those. A reader takes a shared lock
on `cursors` before its snapshot, so a rebuild can't swap the tables between two statements.
"""

from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from pathlib import Path
from typing import Any, TypeAlias

import asyncpg
import structlog

from wordrace_shared.postgres import migrations
from wordrace_shared.postgres.failures import DATABASE_DOWN
from wordrace_shared.postgres.pool import open_pool

SCHEMA = "leaderboard"
MIGRATIONS = Path(__file__).parent / "migrations"
APPLICATION = "wordrace leaderboard"
LOCK_TIMEOUT = "1s"
STALL_LIMIT = "1500ms"

Connection: TypeAlias = "asyncpg.pool.PoolConnectionProxy[asyncpg.Record]"

# The tables are missing until the first migration has run.
UNAVAILABLE: tuple[type[Exception], ...] = (
    *DATABASE_DOWN,
    asyncpg.UndefinedTableError,
    asyncpg.InsufficientPrivilegeError,
    asyncpg.LockNotAvailableError,
    asyncpg.DeadlockDetectedError,
)

# Every statement here is an index probe. Left to statistics, which trail far behind a rebuild,
# the planner would scan tables that were empty when it last looked.
_SESSION = {
    "application_name": APPLICATION,
    **{f"enable_{plan}": "off" for plan in ("seqscan", "bitmapscan", "hashjoin", "mergejoin")},
}
_WRITER = {
    "plan_cache_mode": "force_custom_plan",
    "lock_timeout": LOCK_TIMEOUT,
    # A commit that a crash loses takes its cursors with it, and is made again from the log.
    "synchronous_commit": "off",
}

log = structlog.get_logger()


async def migrate(url: str) -> None:
    await migrations.migrate(url, MIGRATIONS, SCHEMA)


async def open_readers(url: str) -> asyncpg.Pool:
    return await open_pool(url, schema=SCHEMA, size=6, settings=_SESSION)


async def open_writer(url: str, schema: str = SCHEMA, timeout_s: float = 10) -> asyncpg.Pool:
    return await open_pool(
        url, schema=schema, size=1, timeout_s=timeout_s, settings=_SESSION | _WRITER
    )


@asynccontextmanager
async def transaction(pool: asyncpg.Pool, begin: str = "BEGIN") -> AsyncIterator[Connection]:
    async with pool.acquire() as db:
        try:
            await db.execute(begin)
            yield db
            await db.execute("COMMIT")
        except BaseException:
            # Hanging up rolls back too, and doesn't wait for a server that has gone silent.
            with suppress(asyncpg.InterfaceError):
                db.terminate()
            raise


def snapshot(pool: asyncpg.Pool) -> AbstractAsyncContextManager[Connection]:
    begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; LOCK cursors IN ACCESS SHARE MODE"
    return transaction(pool, begin)


async def take_turn(db: Connection) -> None:
    """Until the commit, no other writer changes sums or places. A rebuild has tables of its own."""
    await db.execute("SELECT pg_advisory_xact_lock('places'::regclass::oid::int8)")


async def evict_stalled(pool: asyncpg.Pool) -> None:
    """Ends the sessions of this service that hold a lock while their process says nothing."""
    evicted = await pool.fetch(
        f"""SELECT pg_terminate_backend(pid) FROM pg_stat_activity
            WHERE datname = current_database() AND usename = current_user
              AND application_name = $1 AND wait_event_type = 'Client'
              AND state_change < now() - interval '{STALL_LIMIT}'
              AND pid IN (SELECT pid FROM pg_locks WHERE relation = to_regclass('cursors'))""",
        APPLICATION,
    )
    if evicted:
        log.warning("stalled_projector_evicted")


def columns(rows: Collection[Sequence[Any]]) -> list[tuple[Any, ...]]:
    """Rows as one array for each column, to pass to `unnest`."""
    return list(zip(*rows, strict=True))
