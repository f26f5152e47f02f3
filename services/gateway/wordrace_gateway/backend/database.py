"""The gateway's PostgreSQL, and whether it is there. The gateway starts and runs without it."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import asyncpg
import structlog

from wordrace_shared.contracts.condition import Trouble
from wordrace_shared.contracts.errors import Refusal, unavailable
from wordrace_shared.postgres import failures
from wordrace_shared.postgres.failures import DATABASE_DOWN, Mistake, Outage, trouble_of
from wordrace_shared.postgres.migrations import migrate
from wordrace_shared.postgres.pool import open_pool

if TYPE_CHECKING:
    Connection: TypeAlias = asyncpg.pool.PoolConnectionProxy[asyncpg.Record]
else:
    Connection = asyncpg.Connection

SCHEMA = "gateway"
MIGRATIONS = Path(__file__).parents[1] / "migrations"

_QUERY_TIMEOUT_S = 5.0
_PROBE_PATIENCE_S = 1.5
_PROBE_PERIOD_S = 0.5
# Each try at a refused login or a failing migration costs the server work and a line of its log.
_RETRY_PERIOD_S = 2.0
_RETURN_WAIT_S = 2.0
_REPEAT_WARNING_S = 60
_PROBE_FAILURES: tuple[type[Exception], ...] = (*DATABASE_DOWN, asyncpg.PostgresError)
_QUERY_FAILURES: tuple[type[Exception], ...] = (*DATABASE_DOWN, asyncpg.InsufficientPrivilegeError)
_READ_ONLY = Trouble(
    failures.READ_ONLY,
    "PostgreSQL is read-only, so no player or club can be made or changed. Promote it, or point "
    "WORDRACE_DATABASE_URL at a server that can write.",
)

log = structlog.get_logger()


class DatabaseAway(Refusal):
    """`cause` is for the host alone. Players are told only that the database is unavailable."""

    def __init__(self, cause: str = "") -> None:
        super().__init__(*unavailable("The database").args)
        self.cause = cause


class Database:
    """Only the probe says that PostgreSQL is away, so a busy pool is never taken for an outage."""

    def __init__(self, url: str, pool: asyncpg.Pool) -> None:
        self._url = url
        self._pool = pool
        self._up = asyncio.Event()
        self._lost: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._migrated = False
        self._trouble: Trouble | None = None
        # The reason that a query last failed for, and when that may be logged again.
        self._warned = ("", 0.0)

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

    @property
    def trouble(self) -> Trouble | None:
        """Its detail names the server and its user, so it is for the host alone."""
        return self._trouble

    @property
    def blocks_readiness(self) -> bool:
        """True until the tables are up to date, except while PostgreSQL is simply away.

        Nothing that happens later counts. It would strike every gateway at once, and a load
        balancer would then end the races that need no PostgreSQL.
        """
        in_outage = self._trouble is not None and self._trouble.code == failures.AWAY
        return not (self._migrated or in_outage)

    async def prepare(self) -> None:
        """Migrate once. Raises `Outage` if it is worth trying again, and otherwise `Mistake`."""
        await migrate(self._url, MIGRATIONS, SCHEMA)
        self._migrated = True
        self._found()

    async def keep_probing(self, on_return: Callable[[], None]) -> None:
        """Only a `Mistake` at the very first try ends it. After that, races may be under way."""
        while not self.reachable:
            try:
                await self.prepare()
            except (Outage, Mistake) as error:
                if isinstance(error, Mistake) and not self.away:
                    raise
                self._lose(error.trouble)
                await self._pause()
        on_return()
        probe = await open_pool(self._url, schema=SCHEMA, size=1)
        try:
            while True:
                await self._pause()
                await self._probe(probe, on_return)
        finally:
            probe.terminate()

    async def _pause(self) -> None:
        refused = self.away and self._trouble and self._trouble.code != failures.AWAY
        await asyncio.sleep(_RETRY_PERIOD_S if refused else _PROBE_PERIOD_S)

    async def _probe(self, probe: asyncpg.Pool, on_return: Callable[[], None]) -> None:
        def give_up() -> None:
            if not self.away:
                self._lose(failures.SILENT)

        overdue = asyncio.get_running_loop().call_later(_PROBE_PATIENCE_S, give_up)
        try:
            read_only = await probe.fetchval("SELECT current_setting('transaction_read_only')")
        except _PROBE_FAILURES as error:
            self._lose(trouble_of(error))
        else:
            if not self.reachable:
                self._found()
                on_return()
            self._report(_READ_ONLY if read_only == "on" else None)
        finally:
            overdue.cancel()

    def _found(self) -> None:
        if self.away:
            self._report(None)
            self._lost = asyncio.get_running_loop().create_future()
        self._up.set()

    def _lose(self, trouble: Trouble) -> None:
        # A pooler that the server has refused tells one client, and then keeps the others waiting.
        refused = self._trouble is not None and self._trouble.code == failures.REFUSED
        if not (refused and trouble == failures.SILENT):
            self._report(trouble)
        if not self.away:
            self._up.clear()
            self._lost.set_result(None)

    def _report(self, trouble: Trouble | None) -> None:
        if trouble != self._trouble:
            self._trouble = trouble
            if trouble:
                log.warning(trouble.code, reason=trouble.detail)
            else:
                log.info("database_back")

    def _warn_of(self, error: Exception) -> None:
        """For what the probe doesn't meet, such as a full disk or too many connections."""
        reason, (last_reason, quiet_until) = trouble_of(error).detail, self._warned
        if reason != last_reason or time.monotonic() > quiet_until:
            self._warned = (reason, time.monotonic() + _REPEAT_WARNING_S)
            log.warning("database_query_failed", reason=reason)

    @contextlib.asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        """For work that has no other way, and so waits a moment for PostgreSQL to return."""
        try:
            if not self.reachable:
                await asyncio.wait_for(self._up.wait(), _RETURN_WAIT_S)
            async with self._pool.acquire() as connection:
                yield connection
        except _QUERY_FAILURES as error:
            if not self._trouble:
                self._warn_of(error)
            if isinstance(error, TimeoutError) and self.reachable:
                raise unavailable("The database") from None
            raise DatabaseAway(trouble_of(error).detail) from None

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
