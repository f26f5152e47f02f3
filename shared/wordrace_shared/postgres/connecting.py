"""The one way to connect to PostgreSQL, for every service and command."""

import asyncio
from collections.abc import Mapping
from functools import partial

import asyncpg

from .diagnosis import diagnose
from .failures import Mistake, bad_url
from .pooler import PoolerConnection
from .url import DatabaseUrl, read_url

MIN_VERSION = 14


async def connect(
    url: str, settings: Mapping[str, str], *, timeout_s: float, statement_s: float | None = None
) -> asyncpg.Connection:
    """Every statement on the connection runs under `settings`. Raises `Mistake` or `Outage`.

    `timeout_s` bounds connecting, unless the URL has a connect_timeout.
    """
    address = read_url(url)
    try:
        async with asyncio.timeout(address.connect_timeout_s or timeout_s):
            return await _connect(address, settings, statement_s)
    except Mistake:
        raise
    except Exception as error:  # A stranger on the port can make asyncpg raise nearly anything.
        raise await diagnose(error, address) from None


async def _connect(
    url: DatabaseUrl, settings: Mapping[str, str], statement_s: float | None
) -> asyncpg.Connection:
    # The settings aren't sent with the login, where a pooler would refuse them or drop them.
    log_in = partial(asyncpg.connect, url.for_asyncpg, timeout=None, command_timeout=statement_s)
    db: asyncpg.Connection = await log_in()
    try:
        _require_version(db)
        if await _set_if_direct(db, settings):
            return db
        await db.close()
        db = await log_in(connection_class=PoolerConnection, statement_cache_size=0)
        assert isinstance(db, PoolerConnection)
        db.preamble = "".join(f"SET LOCAL {k} = {_literal(v)};" for k, v in settings.items())
        await db.fetchval("SELECT 1")  # A pooler that allows no transactions says so now.
    except BaseException:
        db.terminate()
        raise
    return db


def _require_version(db: asyncpg.Connection) -> None:
    if (major := db.get_server_version().major) < MIN_VERSION:
        raise bad_url(f"the server is PostgreSQL {major}. Wordrace needs {MIN_VERSION} or later.")


async def _set_if_direct(db: asyncpg.Connection, settings: Mapping[str, str]) -> bool:
    """A pooler makes up the process id that it gives at login. Behind one, this sets nothing."""
    calls = ", ".join(f"set_config('{k}', {_literal(v)}, false)" for k, v in settings.items())
    status = await db.execute(f"SELECT {calls} WHERE pg_backend_pid() = {db.get_server_pid()}")
    return status == "SELECT 1"


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
