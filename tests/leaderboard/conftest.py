import secrets

import pytest

from tests.leaderboard.histories import NOON_MS
from tests.leaderboard.projections import dump
from wordrace.local.blocking import blocking
from wordrace_leaderboard import database
from wordrace_leaderboard.ingest import cursors
from wordrace_leaderboard.ingest.cursors import Cursor, Span
from wordrace_leaderboard.projections.writer import Item, decode, matters
from wordrace_leaderboard.queries.answer import answer
from wordrace_shared.contracts.queries import GetLeaderboard


class Projected:
    """The real tables and queries in this process, fed by hand instead of from the log."""

    def __init__(self, url, writer, readers):
        self.url, self.writer, self.readers = url, writer, readers

    async def clear(self):
        names = await self.writer.fetch(
            "SELECT tablename FROM pg_tables WHERE schemaname = $1 AND tablename !~ 'alembic'",
            database.SCHEMA,
        )
        await self.writer.execute(";".join(f"DELETE FROM {name}" for (name,) in names))
        await cursors.load(self.writer, 1)
        self.sequence, self.fed = 0, {}

    def span(self, entries):
        after, self.sequence = self.sequence, self.sequence + len(entries)
        items = [Item(n, key, decode(data)) for n, (key, data) in enumerate(entries, after + 1)]
        return Span(after, [item for item in items if matters(item.entry)], Cursor(self.sequence))

    async def feed(self, *histories):
        """Projects the entries that are new since the last call, in one batch."""
        entries = []
        for key, known in histories:
            entries += [(key, data) for data in known[self.fed.get(key, 0) :]]
            self.fed[key] = len(known)
        return await cursors.commit(self.writer, {0: self.span(entries)})

    async def ask(self, query, now_ms=NOON_MS):
        return await answer(self.readers, query, now_ms)

    async def board(self, series="unsaid.challenge.hard", now_ms=NOON_MS, **options):
        page = await self.ask(GetLeaderboard(*series.split("."), **options), now_ms)
        return [(entry.rank, entry.player.id, entry.score) for entry in page.entries]

    async def dump(self):
        return await dump(self.url)


@pytest.fixture(scope="session")
def migrated_url(shared_postgres):
    url = shared_postgres.create_database(f"test_{secrets.token_hex(6)}")
    blocking(database.migrate(url))
    return url


@pytest.fixture
async def projected(migrated_url):
    writer = await database.open_writer(migrated_url)
    readers = await database.open_readers(migrated_url)
    made = Projected(migrated_url, writer, readers)
    await made.clear()
    yield made
    writer.terminate()
    readers.terminate()
