"""Every projection in a form that compares equal if the same log was projected."""

import bisect

import asyncpg

from wordrace_leaderboard.ingest.feed import log_ends
from wordrace_shared.log.jetstream import open_log
from wordrace_shared.nats.bus import Bus

# Where the chunks are cut depends on the order of events. They are checked instead.
UNCOMPARED = {"alembic_version", "chunks"}


async def dump(database_url):
    """Rows by table, from one snapshot. Compare once `caught_up` holds."""
    db = await asyncpg.connect(database_url, server_settings={"search_path": "leaderboard"})
    try:
        async with db.transaction(isolation="repeatable_read", readonly=True):
            await db.execute("LOCK cursors IN ACCESS SHARE MODE")
            names = await db.fetch(
                "SELECT tablename FROM pg_tables WHERE schemaname = 'leaderboard'"
            )
            tables = {
                name: sorted(map(tuple, await db.fetch(f"SELECT * FROM {name}")))
                for (name,) in names
            }
    finally:
        await db.close()
    _check_chunks(tables["chunks"], sorted(place[1:3] for place in tables["places"]))
    return {name: rows for name, rows in tables.items() if name not in UNCOMPARED}


def _check_chunks(chunks, keys):
    edges = [bisect.bisect_left(keys, (board, start)) for board, start, _ in chunks] + [len(keys)]
    assert edges[0] == 0, "some places are in no chunk"
    for chunk, first, end in zip(chunks, edges, edges[1:], strict=False):
        assert [board for board, _ in keys[first:end]] == [chunk[0]] * chunk[2], f"wrong: {chunk}"


async def caught_up(settings):
    """Whether every entry that the log now holds has been projected."""
    async with Bus(settings.nats_url, "tests") as bus:
        ends = await log_ends(await open_log(bus))
    db = await asyncpg.connect(settings.database_url)
    try:
        done = dict(await db.fetch("SELECT partition, sequence FROM leaderboard.cursors"))
    finally:
        await db.close()
    return all(done.get(partition, -1) >= end for partition, end in ends.items())
