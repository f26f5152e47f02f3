"""`wordrace rebuild`: makes every projection again from the log, while the service runs."""

import asyncio
from contextlib import AsyncExitStack, aclosing

import asyncpg

from wordrace_shared.contracts.errors import NoReply
from wordrace_shared.log.jetstream import LogStreams, open_log
from wordrace_shared.nats.bus import Bus
from wordrace_shared.postgres.migrations import is_current
from wordrace_shared.runtime.settings import Settings, SettingsError, required

from .. import database
from ..ingest import cursors
from ..ingest.feed import Feed, LogChanged, log_ends
from ..projections import boards
from . import staging

CONNECT_TIMEOUT_S = 10
STATEMENT_TIMEOUT_S = 120


async def rebuild(settings: Settings, accept_loss: bool = False) -> int:
    """Returns how many events it read. If it raises, the tables are still whole."""
    url = required(settings.database_url, "WORDRACE_DATABASE_URL")
    try:
        # Any tables but a later release's may be replaced, even broken or missing ones.
        await is_current(url, database.MIGRATIONS, database.SCHEMA)
        async with AsyncExitStack() as held:
            source = await open_log(await _connect(settings, held))
            lock, live, builder = [
                await database.open_writer(url, schema, STATEMENT_TIMEOUT_S)
                for schema in (database.SCHEMA, database.SCHEMA, staging.STAGING)
            ]
            for pool in (lock, live, builder):
                held.callback(pool.terminate)
            await staging.claim(await lock.acquire())
            if not accept_loss:
                await _require_whole(source)
            return await _rebuild(source, live, builder)
    except database.UNAVAILABLE as error:
        raise SettingsError(f"PostgreSQL isn't answering ({error!r}). Try again.") from error
    except (NoReply, LogChanged) as error:
        raise SettingsError(f"The log can't be read ({error}). Try again.") from error


async def _require_whole(source: LogStreams) -> None:
    states = [(await source.info(partition)).state for partition in range(source.partitions)]
    if lost := sum(state.last_seq - state.messages for state in states):
        raise SettingsError(f"The log has lost {lost:,} entries. Restore the last good backup.")


async def _connect(settings: Settings, held: AsyncExitStack) -> Bus:
    try:
        async with asyncio.timeout(CONNECT_TIMEOUT_S):
            return await held.enter_async_context(Bus(settings.nats_url, "leaderboard"))
    except TimeoutError:
        raise NoReply("NATS isn't answering") from None


async def _rebuild(source: LogStreams, live: asyncpg.Pool, builder: asyncpg.Pool) -> int:
    await staging.create(builder)
    async with aclosing(Feed(source, await cursors.load(builder, source.partitions))) as feed:

        async def catch_up() -> None:
            ends, reached = await log_ends(source), False
            while not reached:
                await feed.fill(ends)
                reached = not feed.short_of(ends)
                await cursors.commit(builder, feed.take())

        await catch_up()
        await staging.swap(live, catch_up)
    boards.announce_all(source.bus)
    await staging.drop_retired(builder)
    return feed.events_read
