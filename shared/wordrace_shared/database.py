"""PostgreSQL for the services that own tables: a pool that never hangs, and migrations."""

import asyncio
import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import asyncpg

from .settings import SettingsError

TIMEOUT_S = 3.0
MIGRATION_TIMEOUT_S = 3600
VERSION_TABLE = "alembic_version"
EXIT_DATABASE_DOWN = 75
# Takes a schema's name, and keeps its migrations out until the transaction ends.
LOCK_SCHEMA = "SELECT pg_advisory_xact_lock(hashtext('migrate ' || $1))"

# A write that ends in one of these may or may not have been committed.
DATABASE_DOWN: tuple[type[Exception], ...] = (
    OSError,  # Every time-out is one.
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,  # Starting, stopping, or a statement's time ran out.
    asyncpg.InsufficientResourcesError,
    asyncpg.IdleInTransactionSessionTimeoutError,
    asyncpg.ReadOnlySQLTransactionError,  # A standby that has yet to be promoted.
    # asyncpg raises these two when a connection is lost between or during its own steps.
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
)


class _TimedPool(asyncpg.Pool):
    """asyncpg has no setting that bounds the wait for a free connection."""

    timeout_s: float

    def acquire(self, *, timeout: float | None = None) -> Any:
        return super().acquire(timeout=timeout or self.timeout_s)


async def _keep_session(_: object) -> None:
    """Saves a round trip on each release. asyncpg still rolls back an open transaction."""


async def open_pool(
    url: str,
    *,
    schema: str = "public",
    size: int = 8,
    timeout_s: float = TIMEOUT_S,
    settings: Mapping[str, str] | None = None,
) -> asyncpg.Pool:
    """Connects on demand, so it opens while PostgreSQL is down. End it with `terminate()`.

    A call to a silent server fails within twice `timeout_s`: once for the statement, and once for
    the attempt to cancel it. Sessions are not reset, so keep settings and locks to a transaction.
    """
    timeout_ms = str(round(timeout_s * 1000))
    pool = _TimedPool(
        url,
        min_size=0,
        max_size=size,
        max_queries=1_000_000,
        max_inactive_connection_lifetime=300,
        reset=_keep_session,
        loop=None,
        connection_class=asyncpg.Connection,
        record_class=asyncpg.Record,
        timeout=timeout_s,
        command_timeout=timeout_s,
        server_settings={
            "search_path": schema,
            "statement_timeout": timeout_ms,
            # The server frees the locks of a process that was paused or cut off.
            "idle_in_transaction_session_timeout": timeout_ms,
            "jit": "off",
            **(settings or {}),
        },
    )
    pool.timeout_s = timeout_s
    await pool
    return pool


def revisions(migrations_dir: Path) -> dict[str, Path]:
    """Each `0001_name.sql` by its number, oldest first."""
    return {path.name[:4]: path for path in sorted(migrations_dir.glob("[0-9]" * 4 + "_*.sql"))}


async def migrate(url: str, migrations_dir: Path, schema: str) -> None:
    """Applies the revisions that `schema` lacks, all or none, with `schema` as the search path.

    Raises one of `DATABASE_DOWN` if it is worth trying again, and otherwise `SettingsError`.
    """
    if await is_current(url, migrations_dir, schema):
        return
    # Alembic and SQLAlchemy would stay in this process's memory for good.
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "wordrace_shared.migrator"),
        stdin=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        # Arguments are public, and the URL holds a password.
        job = json.dumps([url, str(migrations_dir), schema]).encode()
        _, complaint = await asyncio.wait_for(child.communicate(job), MIGRATION_TIMEOUT_S)
    finally:
        if child.returncode is None:
            child.kill()
            await child.wait()
    if child.returncode == EXIT_DATABASE_DOWN or (child.returncode or 0) < 0:
        raise ConnectionError("the migration was interrupted")
    if not await is_current(url, migrations_dir, schema):
        reason = complaint.decode(errors="replace").strip()
        raise SettingsError(f"The tables in `{schema}` could not be upgraded: {reason}")


async def is_current(url: str, migrations_dir: Path, schema: str) -> bool:
    """Raises `SettingsError` if the tables are from a later release."""
    known = list(revisions(migrations_dir))
    version = await _stored_version(url, schema)
    if version is not None and version not in known:
        raise SettingsError(
            f"The tables in `{schema}` are at revision {version}, from a later release of "
            f"Wordrace than this one, which knows up to {known[-1]}. Upgrade Wordrace."
        )
    return version == known[-1]


async def _stored_version(url: str, schema: str) -> str | None:
    pool = await open_pool(url, schema=schema, size=1)
    try:
        version: str | None = await pool.fetchval(f"SELECT version_num FROM {VERSION_TABLE}")
    except asyncpg.UndefinedTableError:
        return None
    except (
        ValueError,
        asyncpg.InvalidAuthorizationSpecificationError,
        asyncpg.InvalidCatalogNameError,
    ) as error:
        # A parser's message can quote the password.
        reason = error if isinstance(error, asyncpg.PostgresError) else "it is no PostgreSQL URL"
        raise SettingsError(f"WORDRACE_DATABASE_URL doesn't work: {reason}.") from None
    finally:
        pool.terminate()
    return version
