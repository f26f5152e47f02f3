import asyncio
import secrets
import shutil
from contextlib import suppress
from importlib.resources import files

import asyncpg
import psutil
import pytest

from tests.gateway.clients import until
from wordrace_shared.postgres.migrations import is_current, migrate, revisions
from wordrace_shared.postgres.pool import DATABASE_DOWN, open_pool
from wordrace_shared.runtime.settings import SettingsError

FIRST = "CREATE TABLE notes (text text); INSERT INTO notes VALUES ('100% :plain');"


@pytest.fixture
def url(shared_postgres):
    return shared_postgres.create_database(f"test_{secrets.token_hex(6)}")


async def notes(url):
    pool = await open_pool(url)
    try:
        return [row["text"] for row in await pool.fetch("SELECT text FROM ours.notes")]
    finally:
        pool.terminate()


async def test_each_revision_is_applied_once_and_a_later_database_is_refused(url, tmp_path):
    (tmp_path / "0001_notes.sql").write_text(FIRST)
    await asyncio.gather(*(migrate(url, tmp_path, "ours") for _ in range(2)))
    assert await notes(url) == ["100% :plain"]

    second = tmp_path / "0002_more.sql"
    second.write_text("INSERT INTO notes VALUES ('half'); SELECT nonsense;")
    with pytest.raises(SettingsError, match="nonsense"):
        await migrate(url, tmp_path, "ours")
    second.write_text("INSERT INTO notes VALUES ('more');")
    await migrate(url, tmp_path, "ours")
    assert await notes(url) == ["100% :plain", "more"]

    second.unlink()
    with pytest.raises(SettingsError, match="later release"):
        await migrate(url, tmp_path, "ours")


async def test_a_url_that_cannot_work_is_told_from_an_outage(url, tmp_path):
    (tmp_path / "0001_notes.sql").write_text(FIRST)
    for wrong in ("mysql://nobody", f"{url}_missing", url.replace("@", "wrong@")):
        with pytest.raises(SettingsError, match="WORDRACE_DATABASE_URL"):
            await migrate(wrong, tmp_path, "ours")


async def test_a_pool_gives_up_on_a_silent_connection_and_replaces_it(url):
    pool = await open_pool(url, size=1, timeout_s=1)

    async def backend_pid():
        with suppress(*DATABASE_DOWN):  # On a busy machine, connecting can take that second too.
            return await pool.fetchval("SELECT pg_backend_pid()")

    backend = psutil.Process(await until(backend_pid))
    backend.suspend()
    try:
        calls = [pool.fetchval("SELECT 1") for _ in range(2)]
        errors = await asyncio.gather(*calls, return_exceptions=True)
        assert all(isinstance(error, DATABASE_DOWN) for error in errors)
        assert await until(backend_pid) != backend.pid
    finally:
        backend.resume()
        pool.terminate()


async def as_first_released(db, schema, first_migration):
    """Release 0.1.0 ran its migrations through Alembic, which made this table."""
    await db.execute(
        f"""CREATE SCHEMA {schema}; SET search_path = {schema};
            CREATE TABLE alembic_version (
                version_num varchar(32) NOT NULL,
                CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
            );
            INSERT INTO alembic_version VALUES ('0001')"""
    )
    await db.execute(first_migration.read_text("utf-8"))


@pytest.mark.parametrize(
    ("schema", "table", "columns", "row"),
    [
        ("gateway", "players", "id, name, bot, created_ms", ("player1", "Ада", False, 7)),
        ("leaderboard", "tallies", "player_id, topic, name, amount", ("player1", "a", "b", 7)),
    ],
)
async def test_the_first_releases_database_keeps_its_rows_and_takes_further_migrations(
    url, tmp_path, schema, table, columns, row
):
    folder = shutil.copytree(files(f"wordrace_{schema}") / "migrations", tmp_path / "migrations")
    db = await asyncpg.connect(url)

    async def rows(query):
        return [tuple(each) for each in await db.fetch(query)]

    await as_first_released(db, schema, revisions(folder)["0001"])
    await db.execute(f"INSERT INTO {table} ({columns}) VALUES ($1, $2, $3, $4)", *row)

    await migrate(url, folder, schema)
    assert await rows("TABLE alembic_version") == [(max(revisions(folder)),)]
    assert await rows(f"SELECT {columns} FROM {table}") == [row]

    (folder / "9999_later.sql").write_text(f"ALTER TABLE {table} ADD later int DEFAULT 9")
    assert not await is_current(url, folder, schema)
    await migrate(url, folder, schema)
    assert await is_current(url, folder, schema)
    assert await rows("TABLE alembic_version") == [("9999",)]
    assert await rows(f"SELECT {columns}, later FROM {table}") == [(*row, 9)]
    await db.close()
