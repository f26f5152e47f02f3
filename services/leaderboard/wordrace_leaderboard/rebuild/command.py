"""`wordrace rebuild`: makes every projection again from the log, while the service runs."""

import asyncio
from contextlib import AsyncExitStack, aclosing

import asyncpg

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.errors import NoReply
from wordrace_shared.contracts.losses import RESTORE
from wordrace_shared.log.jetstream import LogStreams, open_log
from wordrace_shared.nats.bus import Bus
from wordrace_shared.postgres.failures import trouble_of
from wordrace_shared.postgres.migrations import is_current
from wordrace_shared.runtime.settings import Settings, SettingsError, required

from .. import database
from ..ingest import accepted, cursors, losses
from ..ingest.accepted import Accepted
from ..ingest.feed import Feed, log_ends
from ..ingest.partition import LogChanged
from ..projections import boards
from . import shortfall, staging

CONNECT_TIMEOUT_S = 10
STATEMENT_TIMEOUT_S = 120


async def rebuild(settings: Settings, accept_loss: bool = False) -> int:
    """Returns how many events it read. If it raises, the tables are still whole.

    The old tables may be all that is left of what the log has lost, so it takes `accept_loss` to
    replace them then.
    """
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
            return await _rebuild(source, live, builder, accept_loss)
    except database.UNAVAILABLE as error:
        raise SettingsError(trouble_of(error).detail) from error
    except (NoReply, LogChanged) as error:
        raise SettingsError(f"The log can't be read ({error}). Try again.") from error


async def _connect(settings: Settings, held: AsyncExitStack) -> Bus:
    try:
        async with asyncio.timeout(CONNECT_TIMEOUT_S):
            return await held.enter_async_context(Bus(settings.nats_url, "leaderboard"))
    except TimeoutError:
        raise NoReply("NATS isn't answering") from None


async def _rebuild(
    source: LogStreams, live: asyncpg.Pool, builder: asyncpg.Pool, accept_loss: bool
) -> int:
    await staging.create(builder)
    async with aclosing(Feed(source, await cursors.load(builder, source.partitions))) as feed:

        async def catch_up() -> None:
            ends, reached = await log_ends(source), False
            while not reached:
                await feed.fill(ends)
                reached = not feed.short_of(ends)
                await cursors.commit(builder, feed.take())

        await catch_up()
        gone = await _count_gone(source, feed, catch_up)
        unread = {partition: each.gone for partition, each in gone.items()}
        if not accept_loss:
            lost = await losses.find(source.bus, live, unread)
            at_stake = await shortfall.describe(live, builder, catch_up)
            if lost or at_stake:
                await staging.drop(builder, staging.STAGING)
                raise SettingsError(
                    f"{losses.describe(lost) if lost else 'Data is lost.'} {at_stake}"
                    f"Nothing was changed. {RESTORE} To give it up instead, add --accept-loss."
                )
        await staging.swap(live, catch_up)
    if accept_loss:
        await accepted.write(live, {subjects.log_stream(p): each for p, each in gone.items()})
    boards.announce_all(source.bus)
    await staging.drop(builder, staging.RETIRED)
    return feed.events_read


async def _count_gone(
    source: LogStreams, feed: Feed, catch_up: shortfall.CatchUp
) -> dict[int, Accepted]:
    """How many entries each partition has numbered and didn't give to the feed."""
    numbered = [(await source.info(p)).state.last_seq for p in range(source.partitions)]
    await catch_up()
    gone = {}
    for partition, last in enumerate(numbered):
        reached, count = feed.reach(partition)
        through = max(last, reached)
        gone[partition] = Accepted(through, through - count)
    return gone
