"""PostgreSQL for the services that own tables: a pool that never hangs."""

from collections.abc import Mapping
from typing import Any

import asyncpg

TIMEOUT_S = 3.0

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
