"""Keeps the tables up with the log, through outages, until the log stops matching them."""

import asyncio
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import NoReturn

import asyncpg
import structlog
from prometheus_client import Gauge

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.errors import NoReply
from wordrace_shared.contracts.losses import RESTORE
from wordrace_shared.log.jetstream import LogStreams, open_log
from wordrace_shared.nats.bus import Bus, Message
from wordrace_shared.postgres.failures import trouble_of
from wordrace_shared.wire.status import Lag

from .. import database
from ..projections import boards, inboxes
from ..projections.writer import Outcome
from . import cursors
from .cursors import Cursor, CursorsMovedBack, Span
from .feed import Feed, log_ends
from .partition import LogChanged, check_cursor
from .roster import Roster

# Results that arrive together share a transaction, and none waits longer than this for one.
COMMIT_GAP_S = 0.1
# Cursors that have passed only moves are stored this often.
IDLE_S = 1
LOOK_S = 0.25
# A process whose loop hasn't turned for this long leaves its partitions to the others.
HUNG_S = 3
CHECK_S = 5
LAG_CHECK_S = 2
RETRY_S = 0.25

LAG_ENTRIES = Gauge("wordrace_projection_lag_entries", "Entries known to await projection.")
LAG_SECONDS = Gauge("wordrace_projection_lag_seconds", "How long the oldest of them has waited.")
HALTED = Gauge("wordrace_projection_halted", "1 while the log doesn't match the cursors.")
DAMAGED = Gauge("wordrace_projection_damaged_matches", "Matches and tournaments with damage.")

log = structlog.get_logger()


class Projector:
    def __init__(self, bus: Bus, pool: asyncpg.Pool, database_url: str) -> None:
        self._bus, self._pool, self._database_url = bus, pool, database_url
        # Of every partition, as last stored by any process.
        self._cursors: dict[int, Cursor] = {}
        self._roster = Roster(bus)
        self._feed: Feed | None = None
        self._turned_at_s = 0.0
        # By partition, at least how many entries NATS counts and can't read.
        self.unreadable = Counter[int]()
        self._migrated = False
        # The log's ends at two moments: the latest check, and the oldest that isn't yet reached.
        self._latest: Mapping[int, int] = {}
        self._oldest, self._oldest_at = self._latest, time.monotonic()
        # Why it isn't projecting, or empty while it is.
        self.trouble = "starting"

    async def keep_announcing(self) -> NoReturn:
        await self._roster.keep_announcing(
            lambda: not self.trouble and time.monotonic() - self._turned_at_s < HUNG_S
        )

    def _hear_digest(self, message: Message) -> None:
        if self._feed:
            self._feed.hear(message.data)

    async def run(self) -> NoReturn:
        await self._bus.subscribe(subjects.DIGESTS, self._hear_digest)
        while True:
            try:
                await self._follow()
            except CursorsMovedBack:
                log.info("cursors_moved_back")
                continue
            except LogChanged as error:
                HALTED.set(1)
                if self._is_news(f"{error}. {self._advice()}"):
                    log.error("projection_halted", reason=self.trouble)
            except asyncpg.LockNotAvailableError:
                with suppress(*database.UNAVAILABLE):
                    await database.evict_stalled(self._pool)
            except database.UNAVAILABLE as error:
                self._migrated = False
                if self._is_news(trouble_of(error).detail):
                    log.warning("projection_waiting", reason=self.trouble)
            except NoReply as error:
                if self._is_news("The log is unavailable."):
                    log.info("projection_waiting", reason=self.trouble, error=str(error))
            await asyncio.sleep(RETRY_S)

    def _advice(self) -> str:
        if any(cursor.sequence for cursor in self._cursors.values()):
            return f"Data is lost, and the leaderboards stay as they were. {RESTORE}"
        return "Nothing had been played, so run `wordrace rebuild`."

    def _is_news(self, trouble: str) -> bool:
        known, self.trouble = self.trouble, trouble
        return known != trouble

    async def _follow(self) -> NoReturn:
        if not self._migrated:
            await database.migrate(self._database_url)
            self._migrated = True
        source = await open_log(self._bus)
        self._cursors = await cursors.load(self._pool, source.partitions)
        await self._check(source)
        HALTED.set(0)
        self.trouble = ""
        while True:
            share = self._roster.share(source.partitions)
            log.info("projecting", partitions=source.partitions, share=len(share))
            # Whoever had them may have died between a commit and its announcement.
            boards.announce_all(self._bus)
            self._feed = Feed(source, {p: self._cursors[p] for p in share})
            try:
                await self._project_share(self._feed, share, source.partitions)
            finally:
                feed, self._feed = self._feed, None
                await feed.aclose()
            await self._read_cursors()

    async def _project_share(self, feed: Feed, share: range, partitions: int) -> None:
        """Until the share is another."""
        idle_at, check_at = time.monotonic() + IDLE_S, time.monotonic() + CHECK_S
        while self._roster.share(partitions) == share:
            self._turned_at_s = time.monotonic()
            feed.look(self._latest)
            await feed.wait(LOOK_S)
            crowded, idle = feed.full, time.monotonic() > idle_at
            if idle:
                self.unreadable |= Counter(feed.unreadable())
                await self._read_cursors()
                idle_at = time.monotonic() + IDLE_S
            if (idle or feed.has_items) and (spans := feed.take()):
                await self._commit(spans)
                if not crowded:
                    await asyncio.sleep(COMMIT_GAP_S)
            if time.monotonic() > check_at:
                await self._check(await open_log(self._bus))
                check_at = time.monotonic() + CHECK_S

    async def _check(self, source: LogStreams) -> None:
        if source.partitions != len(self._cursors):
            raise LogChanged("The log was replaced by one with other partitions")
        await asyncio.gather(*(check_cursor(source, *pair) for pair in self._cursors.items()))
        DAMAGED.set(await self._pool.fetchval("SELECT count(*) FROM damaged"))

    async def _read_cursors(self) -> None:
        stored = await cursors.read(self._pool)
        if any(stored.get(p, Cursor(-1)).sequence < c.sequence for p, c in self._cursors.items()):
            raise CursorsMovedBack
        self._cursors = stored

    async def _commit(self, spans: Mapping[int, Span]) -> None:
        outcome = await self._project(spans)
        boards.announce(self._bus, outcome.changed_boards)
        inboxes.announce(self._bus, outcome.changed_inboxes)
        self._cursors |= {p: max(span.end, self._cursors[p]) for p, span in spans.items()}

    async def _project(self, spans: Mapping[int, Span]) -> Outcome:
        while True:
            try:
                return await cursors.commit(self._pool, spans)
            except asyncpg.LockNotAvailableError:
                await database.evict_stalled(self._pool)

    async def measure_lag(self) -> NoReturn:
        """Apart from `run`, so that the lag is seen to grow while projection has stopped."""
        LAG_ENTRIES.set_function(lambda: self.lag().entries)
        LAG_SECONDS.set_function(lambda: self.lag().seconds)
        while True:
            with suppress(NoReply):
                self._latest = await log_ends(await open_log(self._bus))
                if not 0 < self._short_of(self._oldest) <= self._short_of(self._latest):
                    self._oldest, self._oldest_at = self._latest, time.monotonic()
            await asyncio.sleep(LAG_CHECK_S)

    def lag(self) -> Lag:
        waited_s = self._short_of(self._oldest) and time.monotonic() - self._oldest_at
        return Lag(self._short_of(self._latest), round(waited_s, 3))

    def _short_of(self, ends: Mapping[int, int]) -> int:
        return sum(max(0, end - self._cursors.get(p, Cursor()).sequence) for p, end in ends.items())
