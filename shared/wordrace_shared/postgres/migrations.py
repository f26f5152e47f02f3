"""The one migration runner, which start-up, `rebuild` and `restore` all use.

A migration is a file such as `0001_name.sql`, and its number is its revision. Each schema keeps
its latest revision in a table of one row.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TypeAlias

import asyncpg

from .connecting import connect
from .failures import DATABASE_DOWN, MIGRATIONS_FAILED, Mistake, Outage, words_of
from .pool import TIMEOUT_S

# Existing databases have the table under this name, and earlier releases look for it there.
VERSION_TABLE = "alembic_version"
MIGRATION_TIMEOUT_S = 3600
# The server frees the lock of a process that was paused or cut off in mid-migration.
IDLE_TIMEOUT = "20s"
# While a migration waits for a table, the services that are running queue up behind it.
LOCK_TIMEOUT = "2s"

_FAILURES: tuple[type[Exception], ...] = (*DATABASE_DOWN, asyncpg.PostgresError)
_MAY_PASS: tuple[type[Exception], ...] = (
    *DATABASE_DOWN,
    asyncpg.LockNotAvailableError,
    asyncpg.TransactionRollbackError,  # A deadlock, for one.
    asyncpg.PostgresSystemError,  # The server's disk, for one.
)
_ADVICE: dict[type[Exception], str] = {
    asyncpg.InsufficientPrivilegeError: (
        "Wordrace's user must own its tables, and needs GRANT CREATE ON DATABASE."
    ),
    asyncpg.ReadOnlySQLTransactionError: "Point WORDRACE_DATABASE_URL at a server that can write.",
    asyncpg.LockNotAvailableError: "Another session is holding one of them.",
}
_FIRST_MISSING_RIGHT = """
SELECT current_user AS who, action, relname
FROM pg_class, unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) action
WHERE relnamespace = to_regnamespace($1) AND relkind = 'r' AND relname <> $2
  AND NOT has_table_privilege(oid, action)
ORDER BY relname, action LIMIT 1
"""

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

    Raises `Outage` if it is worth trying again, and otherwise `Mistake`.
    """
    if await is_current(url, folder, schema):
        await _require_rights(url, schema)
        return
    async with _session(url, schema, "upgraded", MIGRATION_TIMEOUT_S) as db:
        await db.execute("BEGIN")
        await lock_schema(db, schema)
        await db.execute(f"SET LOCAL lock_timeout = '{LOCK_TIMEOUT}'")
        await upgrade(db, folder, schema)
        await db.execute("COMMIT")


async def is_current(url: str, folder: Path, schema: str) -> bool:
    """Raises as `migrate` does. Tables from a later release are a `Mistake`."""
    async with _session(url, schema, "read", TIMEOUT_S) as db:
        await db.execute(f"BEGIN; SET LOCAL lock_timeout = '{LOCK_TIMEOUT}'")
        stored = await stored_revision(db, schema)
        await db.execute("COMMIT")
    return _known(stored, folder, schema) == max(revisions(folder))


async def _require_rights(url: str, schema: str) -> None:
    """Tables that another user made can be up to date, and still of no use to this one."""
    async with _session(url, schema, "read", TIMEOUT_S) as db:
        lacking = await db.fetchrow(_FIRST_MISSING_RIGHT, schema, VERSION_TABLE)
    if lacking:
        raise Mistake(
            f"The user {lacking['who']} has no right to {lacking['action']} on the table "
            f"{schema}.{lacking['relname']}. Wordrace's user must own its tables."
        )


@asynccontextmanager
async def _session(
    url: str, schema: str, aim: str, statement_s: float
) -> AsyncIterator[asyncpg.Connection]:
    settings = {"search_path": schema, "idle_in_transaction_session_timeout": IDLE_TIMEOUT}
    db = await connect(url, settings, timeout_s=TIMEOUT_S, statement_s=statement_s)
    try:
        try:
            yield db
        finally:
            db.terminate()  # This rolls back too, and doesn't wait for a silent server.
    except _FAILURES as error:
        # An error's type doesn't tell whether the server has gone. If it has, this raises.
        (await connect(url, settings, timeout_s=TIMEOUT_S)).terminate()
        advice = _ADVICE.get(type(error), "")
        detail = f"The tables in `{schema}` could not be {aim}: {words_of(error)} {advice}"
        failure = Outage if isinstance(error, _MAY_PASS) else Mistake
        raise failure(detail.rstrip(), MIGRATIONS_FAILED) from None


def _known(revision: str | None, folder: Path, schema: str) -> str | None:
    known = revisions(folder)
    if revision is not None and revision not in known:
        raise Mistake(
            f"The tables in `{schema}` are at revision {revision}, from a later release of "
            f"Wordrace than this one, which knows up to {max(known)}. Upgrade Wordrace.",
            MIGRATIONS_FAILED,
        )
    return revision
