"""Saves and loads every table of the gateway's schema, whatever the tables are."""

from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager
from graphlib import TopologicalSorter
from importlib.resources import files
from itertools import groupby
from pathlib import Path

import asyncpg

from wordrace.backup.format import Record, Row, Sequence, Table, Write
from wordrace.errors import LaunchError
from wordrace_shared.postgres.connecting import connect
from wordrace_shared.postgres.failures import Mistake, Outage
from wordrace_shared.postgres.migrations import VERSION_TABLE, revisions, stored_revision, upgrade

SCHEMA = "gateway"
MIGRATIONS = Path(str(files("wordrace_gateway"))) / "migrations"
CONNECT_TIMEOUT_S = 10

# Each table, with the columns that can be written and the other tables that it refers to.
TABLES = """
SELECT t.relname,
       ARRAY(SELECT attname FROM pg_attribute
             WHERE attrelid = t.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
             ORDER BY attnum),
       ARRAY(SELECT p.relname FROM pg_constraint k JOIN pg_class p ON p.oid = k.confrelid
             WHERE k.conrelid = t.oid AND p.oid <> t.oid)
FROM pg_class t
WHERE t.relnamespace = to_regnamespace($1) AND t.relkind = 'r' AND t.relname <> $2
ORDER BY 1
"""
SEQUENCES = """
SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = $1 AND last_value IS NOT NULL
"""


@asynccontextmanager
async def connected(url: str) -> AsyncIterator[asyncpg.Connection]:
    # The text of a row mustn't depend on how a server was set up.
    settings = {"search_path": SCHEMA, "DateStyle": "ISO", "TimeZone": "UTC"}
    try:
        database = await connect(url, settings, timeout_s=CONNECT_TIMEOUT_S)
    except (Mistake, Outage) as error:
        raise LaunchError(str(error)) from None
    try:
        yield database
    finally:
        database.terminate()


async def revision(database: asyncpg.Connection) -> str | None:
    return await stored_revision(database, SCHEMA)


def require_known(backup_revision: str | None) -> None:
    if backup_revision is not None and backup_revision not in revisions(MIGRATIONS):
        raise LaunchError("This backup was made by a later release of Wordrace. Upgrade Wordrace.")


async def _tables(database: asyncpg.Connection) -> list[Table]:
    """Each table comes after those that it refers to."""
    found = await database.fetch(TABLES, SCHEMA, VERSION_TABLE)
    columns = {name: names for name, names, _ in found}
    order = TopologicalSorter({name: parents for name, _, parents in found}).static_order()
    return [Table(name, columns[name]) for name in order]


async def is_empty(database: asyncpg.Connection) -> bool:
    for table in await _tables(database):
        if await database.fetchval(f'SELECT EXISTS (SELECT FROM "{table.name}")'):
            return False
    return True


async def save(database: asyncpg.Connection, write: Write) -> None:
    """All of the tables as they stood at one moment."""
    unfinished = b""

    async def write_rows(chunk: bytes) -> None:
        nonlocal unfinished
        *lines, unfinished = (unfinished + chunk).split(b"\n")
        for line in lines:
            write(Row(line.decode()))

    async with database.transaction(isolation="repeatable_read", readonly=True):
        for table in await _tables(database):
            write(table)
            await database.copy_from_table(table.name, columns=table.columns, output=write_rows)
        for name, value in await database.fetch(SEQUENCES, SCHEMA):
            write(Sequence(name, value))


async def load(
    database: asyncpg.Connection, backup_revision: str | None, records: Iterable[Record]
) -> None:
    """In the caller's transaction, fills the tables as the backup had them, and upgrades them."""
    await database.execute(f"DROP SCHEMA IF EXISTS {SCHEMA} CASCADE")
    await upgrade(database, MIGRATIONS, SCHEMA, up_to=backup_revision or "")
    for table in await _tables(database):
        await database.execute(f'TRUNCATE "{table.name}" CASCADE')  # A migration may add rows.
    await _copy_in(database, records)
    await upgrade(database, MIGRATIONS, SCHEMA)


async def _copy_in(database: asyncpg.Connection, records: Iterable[Record]) -> None:
    table = None
    for kind, run in groupby(records, type):
        if kind is Row and table:
            await database.copy_to_table(table.name, columns=table.columns, source=_lines(run))
            continue
        for record in run:
            if isinstance(record, Table):
                table = record
            elif isinstance(record, Sequence):
                setval = "SELECT setval(quote_ident($1), $2)"
                await database.execute(setval, record.name, record.value)


async def _lines(records: Iterator[Record]) -> AsyncIterator[bytes]:
    for record in records:
        if isinstance(record, Row):
            yield f"{record.line}\n".encode()
