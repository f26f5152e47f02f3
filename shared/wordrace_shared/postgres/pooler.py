"""A connection through a pooler such as PgBouncer.

A pooler may run each transaction on a different server process, which it also lends to other
programs. So nothing here outlives a transaction: each one sets the settings for itself, and no
statement is prepared under a name. That is right for session pooling too, and a client has no sure
way to tell the two apart.
"""

import itertools
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TYPE_CHECKING, Any

import asyncpg

if TYPE_CHECKING:
    _Connection = asyncpg.Connection[asyncpg.Record]
else:
    _Connection = asyncpg.Connection

_cursor_numbers = itertools.count()


def _in_a_transaction(method: Callable[..., Awaitable[Any]]) -> Any:
    async def call(self: "PoolerConnection", *arguments: Any, **options: Any) -> Any:
        if self.is_in_transaction():
            return await method(self, *arguments, **options)
        try:
            await self.execute("BEGIN")
            result = await method(self, *arguments, **options)
            await self.execute("COMMIT")
        except BaseException as error:
            if isinstance(error, asyncpg.PostgresError) and not self.is_closed():
                await self.execute("ROLLBACK")
            else:
                self.terminate()  # This rolls back too, and doesn't wait for a silent server.
            raise
        return result

    return call


class PoolerConnection(_Connection):
    """Copies and cursors need a transaction of the caller's. Don't use `prepare`."""

    # Statements such as "SET LOCAL jit = 'off';".
    preamble = ""

    fetch = _in_a_transaction(_Connection.fetch)
    fetchmany = _in_a_transaction(_Connection.fetchmany)
    fetchrow = _in_a_transaction(_Connection.fetchrow)
    fetchval = _in_a_transaction(_Connection.fetchval)
    executemany = _in_a_transaction(_Connection.executemany)
    _execute_with_arguments = _in_a_transaction(_Connection.execute)

    async def execute(self, query: str, *arguments: object, timeout: float | None = None) -> str:
        if arguments:
            status: str = await self._execute_with_arguments(query, *arguments, timeout=timeout)
            return status
        # Statements that are sent together are one transaction, and a BEGIN among them takes in
        # those before it. SET takes no snapshot, so that BEGIN can still choose its isolation.
        preamble = "" if self.is_in_transaction() else self.preamble
        return await super().execute(preamble + query, timeout=timeout)

    async def cursor(  # type: ignore[override]
        self, query: str, *arguments: object, prefetch: int = 50
    ) -> AsyncIterator[asyncpg.Record]:
        """Only for `async for`.

        asyncpg's own would leave a named statement on the server process, and the next program to
        pick that name would fail.
        """
        name = f"cursor_{next(_cursor_numbers)}"
        await self.execute(f"DECLARE {name} NO SCROLL CURSOR FOR {query}", *arguments)
        while rows := await self.fetch(f"FETCH {prefetch} FROM {name}"):
            for row in rows:
                yield row
        await self.execute(f"CLOSE {name}")
