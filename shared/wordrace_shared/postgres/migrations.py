"""The one migration runner, which start-up, `rebuild` and `restore` all use.

A migration is a file such as `0001_name.sql`, and its number is its revision. Each schema keeps
its latest revision in a table of one row.
"""

from pathlib import Path
from typing import TypeAlias

import asyncpg

from ..runtime.settings import SettingsError
from .pool import DATABASE_DOWN, TIMEOUT_S, open_pool

# Existing databases have the table under this name, and earlier releases look for it there.
VERSION_TABLE = "alembic_version"
MIGRATION_TIMEOUT_S = 3600
# The server frees the lock of a process that was paused or cut off in mid-migration.
IDLE_TIMEOUT = "20s"

AnyConnection: TypeAlias = "asyncpg.Connection | asyncpg.pool.PoolConnectionProxy[asyncpg.Record]"


def revisions(folder: Path) -> dict[str, Path]:
    """Each migration by its revision, oldest first."""
    return {path.name[:4]: path for path in sorted(folder.glob("[0-9]" * 4 + "_*.sql"))}


async def lock_schema(db: AnyConnection, schema: str) -> None:
    """Keep other migrations of this schema out until the caller's transaction ends."""
    await db.execute("SELECT pg_advisory_xact_lock(hashtext('migrate ' || $1))", schema)


async def stored_revision(db: AnyConnection, schema: str) -> str | None:
    table = f'"{schema}".{VERSION_TABLE}'
    if await db.fetchval("SELECT to_regclass($1)", table) is None:
        return None
    revision: str | None = await db.fetchval(f"SELECT version_num FROM {table}")
    return revision


async def upgrade(db: AnyConnection, folder: Path, schema: str, up_to: str | None = None) -> None:
    """Apply what the schema lacks, inside the caller's transaction. It is made if it is missing.

    The connection's search path must be the schema. `up_to` stops at an earlier revision.
    """
    await lock_schema(db, schema)
    await db.execute(
        f"""CREATE SCHEMA IF NOT EXISTS "{schema}";
            CREATE TABLE IF NOT EXISTS {VERSION_TABLE} (version_num varchar(32) PRIMARY KEY)"""
    )
    stored = _known(await stored_revision(db, schema), folder, schema)
    for revision, path in revisions(folder).items():
        if revision > (stored or "") and (up_to is None or revision <= up_to):
            await db.execute(path.read_text(encoding="utf-8"))
            await db.execute(f"DELETE FROM {VERSION_TABLE}")
            await db.execute(f"INSERT INTO {VERSION_TABLE} VALUES ($1)", revision)


async def migrate(url: str, folder: Path, schema: str) -> None:
    """Bring a schema up to date, wholly or not at all, on a connection of its own.

    Raises one of `DATABASE_DOWN` if it is worth trying again, and otherwise `SettingsError`.
    """
    if await is_current(url, folder, schema):
        return
    settings = {"search_path": schema, "idle_in_transaction_session_timeout": IDLE_TIMEOUT}
    db = await asyncpg.connect(
        url, timeout=TIMEOUT_S, command_timeout=MIGRATION_TIMEOUT_S, server_settings=settings
    )
    try:
        await db.execute("BEGIN")
        await upgrade(db, folder, schema)
        await db.execute("COMMIT")
    except DATABASE_DOWN:
        raise
    except asyncpg.PostgresError as error:
        raise SettingsError(f"The tables in `{schema}` could not be upgraded: {error}") from None
    finally:
        db.terminate()  # This rolls back too, and doesn't wait for a server that has gone silent.


async def is_current(url: str, folder: Path, schema: str) -> bool:
    """Raises `SettingsError` if the URL can't work, or the tables are from a later release."""
    pool = await open_pool(url, schema=schema, size=1)
    try:
        async with pool.acquire() as db:
            stored = await stored_revision(db, schema)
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
    return _known(stored, folder, schema) == max(revisions(folder))


def _known(revision: str | None, folder: Path, schema: str) -> str | None:
    known = revisions(folder)
    if revision is not None and revision not in known:
        raise SettingsError(
            f"The tables in `{schema}` are at revision {revision}, from a later release of "
            f"Wordrace than this one, which knows up to {max(known)}. Upgrade Wordrace."
        )
    return revision
