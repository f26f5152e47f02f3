"""The gateway's PostgreSQL, and whether it is there. The gateway starts and runs without it."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import asyncpg
import structlog

from wordrace_shared.contracts.errors import Refusal, unavailable
from wordrace_shared.postgres.migrations import migrate
from wordrace_shared.postgres.pool import DATABASE_DOWN, open_pool

if TYPE_CHECKING:
    Connection: TypeAlias = asyncpg.pool.PoolConnectionProxy[asyncpg.Record]
else:
    Connection = asyncpg.Connection

SCHEMA = "gateway"
MIGRATIONS = Path(__file__).parents[1] / "migrations"

_QUERY_TIMEOUT_S = 5.0
_PROBE_PATIENCE_S = 1.5
_PROBE_PERIOD_S = 0.5
_RETURN_WAIT_S = 2.0
_PROBE_FAILURES: tuple[type[Exception], ...] = (*DATABASE_DOWN, asyncpg.PostgresError)

log = structlog.get_logger()


class DatabaseAway(Refusal):
    def __init__(self) -> None:
        super().__init__(*unavailable("The database").args)


class Database:
    """Only the probe says that PostgreSQL is away, so a busy pool is never taken for an outage."""

    def __init__(self, url: str, pool: asyncpg.Pool) -> None:
        self._url = url
        self._pool = pool
        self._up = asyncio.Event()
        self._lost: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    @classmethod
    async def open(cls, url: str) -> "Database":
        return cls(url, await open_pool(url, schema=SCHEMA, timeout_s=_QUERY_TIMEOUT_S))

    def close(self) -> None:
        self._pool.terminate()

    @property
    def reachable(self) -> bool:
        return self._up.is_set()

    @property
    def away(self) -> bool:
        """Neither this nor `reachable` holds until the first attempt to migrate has ended."""
        return self._lost.done()

    async def prepare(self) -> None:
        """Migrate once. Raises one of `DATABASE_DOWN` if it is worth trying again."""
        await migrate(self._url, MIGRATIONS, SCHEMA)
        self._found()

    async def keep_probing(self, on_return: Callable[[], None]) -> None:
        while not self.reachable:
            try:
                await self.prepare()
            except DATABASE_DOWN:
                self._lose()
                await asyncio.sleep(_PROBE_PERIOD_S)
        on_return()
        probe = await open_pool(self._url, schema=SCHEMA, size=1)
        try:
            while True:
                await asyncio.sleep(_PROBE_PERIOD_S)
                overdue = asyncio.get_running_loop().call_later(_PROBE_PATIENCE_S, self._lose)
                try:
                    await probe.execute("SELECT 1")
                except _PROBE_FAILURES:
                    self._lose()
                else:
                    if not self.reachable:
                        self._found()
                        on_return()
                finally:
                    overdue.cancel()
        finally:
            probe.terminate()

    def _found(self) -> None:
        if self.away:
            log.info("database_back")
            self._lost = asyncio.get_running_loop().create_future()
        self._up.set()

    def _lose(self) -> None:
        if not self.away:
            log.warning("database_away")
            self._up.clear()
            self._lost.set_result(None)

    @contextlib.asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        """For work that has no other way, and so waits a moment for PostgreSQL to return."""
        try:
            if not self.reachable:
                await asyncio.wait_for(self._up.wait(), _RETURN_WAIT_S)
            async with self._pool.acquire() as connection:
                yield connection
        except DATABASE_DOWN as error:
            if isinstance(error, TimeoutError) and self.reachable:
                raise unavailable("The database") from None
            raise DatabaseAway from None

    @contextlib.asynccontextmanager
    async def transaction(self) -> AsyncIterator[Connection]:
        async with self.connection() as connection, connection.transaction():
            yield connection

    async def fetch(self, query: str, *arguments: Any) -> list[asyncpg.Record]:
        async with self.connection() as connection:
            return await connection.fetch(query, *arguments)

    async def fetch_promptly(self, query: str, *arguments: Any) -> list[asyncpg.Record]:
        """For reads that have a fallback: gives up as soon as PostgreSQL is known to be away."""
        if self.away:
            raise DatabaseAway
        reading = asyncio.ensure_future(self.fetch(query, *arguments))
        reading.add_done_callback(lambda task: task.cancelled() or task.exception())
        either: list[asyncio.Future[Any]] = [reading, self._lost]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if not reading.done():
            reading.cancel()
            raise DatabaseAway
        return reading.result()
