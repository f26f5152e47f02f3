"""Connections through PgBouncer, whose server processes other programs use too."""

import asyncio
import itertools

import asyncpg
import pytest

from tests.postgres.servers import changed, running_pgbouncer
from wordrace_shared.postgres.pool import open_pool

SHOW = "SELECT current_setting('search_path') || $1"


@pytest.fixture
async def pools():
    opened = []

    async def make(url, schema):
        opened.append(await open_pool(url, schema=schema, size=4, timeout_s=60))
        return opened[-1]

    yield make
    for pool in opened:
        pool.terminate()


async def test_two_services_share_a_server_process_and_leave_nothing_on_it(url, pools):
    with running_pgbouncer(url, "transaction", default_pool_size=1) as pooler:
        pooled = changed(url, port=pooler.port)
        both = {schema: await pools(pooled, schema) for schema in ("ours", "theirs")}
        asked = [*both] * 20
        assert await asyncio.gather(*(both[each].fetchval(SHOW, "") for each in asked)) == asked
        async with both["ours"].acquire() as db, db.transaction():
            counting = "SELECT generate_series(1, $1)"
            pairs = [
                (outer, inner)
                async for (outer,) in db.cursor(counting, 5, prefetch=2)
                async for (inner,) in db.cursor(counting, 2, prefetch=2)
            ]
        assert pairs == list(itertools.product(range(1, 6), (1, 2)))

        stranger = await asyncpg.connect(pooled, statement_cache_size=0)
        async with stranger.transaction():
            assert await stranger.fetchval(SHOW, "") == '"$user", public'
            assert await stranger.fetchval("SHOW statement_timeout") == "0"
            assert not await stranger.fetch("TABLE pg_prepared_statements")
        await stranger.close()


async def test_statements_and_transactions_mean_the_same_through_a_pooler(url, pgbouncer, pools):
    pool = await pools(changed(url, port=pgbouncer.port), "ours")
    await pool.execute("CREATE SCHEMA ours; CREATE TABLE numbers (n int PRIMARY KEY)")
    assert await pool.execute("INSERT INTO numbers VALUES ($1)", 1) == "INSERT 0 1"
    async with pool.acquire() as db:
        with pytest.raises(asyncpg.UniqueViolationError):
            await db.executemany("INSERT INTO numbers VALUES ($1)", [(2,), (1,)])
        with pytest.raises(ZeroDivisionError):
            async with db.transaction(isolation="repeatable_read"):
                assert await db.fetchval("SHOW transaction_isolation") == "repeatable read"
                await db.execute("INSERT INTO numbers VALUES (3)")
                raise ZeroDivisionError
        assert not db.is_in_transaction()
    direct = await pools(url, "ours")
    assert await direct.fetchval("SELECT array_agg(n) FROM numbers") == [1]
