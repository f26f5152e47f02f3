import asyncio
import secrets
from contextlib import suppress

import psutil
import pytest

from tests.gateway.clients import until
from wordrace_shared.postgres.migrations import migrate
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
