"""PostgreSQL for the services that own tables: a pool that never hangs."""

from collections.abc import Mapping
from typing import Any

import asyncpg

from .connecting import connect
from .failures import DATABASE_DOWN as DATABASE_DOWN
from .failures import Mistake, Outage
from .url import read_url

TIMEOUT_S = 3.0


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
    the attempt to cancel it. A longer connect_timeout in the URL stretches that. Sessions are not
    reset, so keep settings and locks to a transaction.
    """
    connect_timeout_s = read_url(url).connect_timeout_s or 0
    timeout_ms = str(round(timeout_s * 1000))
    session = {
        "search_path": schema,
        "statement_timeout": timeout_ms,
        # The server frees the locks of a process that was paused or cut off.
        "idle_in_transaction_session_timeout": timeout_ms,
        "jit": "off",
        **(settings or {}),
    }

    async def connect_one(*_: object, **__: object) -> asyncpg.Connection:
        try:
            return await connect(url, session, timeout_s=timeout_s, statement_s=timeout_s)
        except Mistake as mistake:
            # A service that is already at work waits for the host to mend it.
            raise Outage(mistake.trouble.detail, mistake.trouble.code) from None

    pool = _TimedPool(
        connect=connect_one,
        min_size=0,
        max_size=size,
        max_queries=1_000_000,
        max_inactive_connection_lifetime=300,
        reset=_keep_session,
        loop=None,
        connection_class=asyncpg.Connection,
        record_class=asyncpg.Record,
    )
    pool.timeout_s = max(timeout_s, connect_timeout_s)
    await pool
    return pool
