"""All that comes from the server's secret: each day's seeds and word, and ids that never vary."""

import contextlib
import datetime as dt
import hmac
import secrets

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.errors import NoReply
from wordrace_shared.contracts.events import (
    EVENT_VERSION,
    DayOpened,
    Entry,
    Event,
    PrizeClaimed,
    decode_entry,
)
from wordrace_shared.contracts.ids import id_from
from wordrace_shared.log.jetstream import EventLog
from wordrace_shared.nats import streams
from wordrace_shared.nats.bus import Bus
from wordrace_shared.nats.streams import Conflict
from wordrace_shared.runtime.clock import Clock

from .. import rulebooks
from ..match.due_times import day_closes_ms
from ..play.match_store import OTHER_KEY_PREFIX
from ..rulebooks import Rulebook

MAX_DAYS_CACHED = 4000


async def load_secret(bus: Bus) -> bytes:
    """The first worker ever to start makes it."""
    subject = subjects.state("serversecret")
    if not await streams.last(bus, subjects.STATE_STREAM, subject):
        with contextlib.suppress(Conflict):
            await streams.append(bus, subject, secrets.token_hex(32).encode(), after=0)
    stored = await streams.last(bus, subjects.STATE_STREAM, subject)
    if stored is None:
        raise NoReply(subject)
    return bytes.fromhex(stored.data.decode())


class Days:
    def __init__(self, event_log: EventLog, clock: Clock, secret: bytes) -> None:
        self._log = event_log
        self._clock = clock
        self._rules: dict[dt.date, int] = {}
        self.secret = secret

    def digest(self, *parts: object) -> bytes:
        return hmac.digest(self.secret, "/".join(map(str, parts)).encode(), "sha256")

    def derived_id(self, *parts: object) -> str:
        """The same on every worker, and not to be guessed from outside."""
        return id_from(self.digest("id", *parts))

    async def rulebook(self, day: dt.date) -> Rulebook:
        """The rules that were current when anybody first asked for this day."""
        if day not in self._rules:
            key = f"{OTHER_KEY_PREFIX}day{day:%Y%m%d}"
            opened = await self._write_once(key, DayOpened(rulebooks.CURRENT_RULES))
            assert isinstance(opened, DayOpened)
            if len(self._rules) >= MAX_DAYS_CACHED:
                self._rules.clear()
            self._rules[day] = opened.rules
        return rulebooks.RULEBOOKS[self._rules[day]]()

    async def prize(self, player_id: str, game: str, level: str, day: dt.date) -> tuple[bool, int]:
        """Whether the day's prize is paid, and the day's place in the player's streak."""
        if claim := await self._claim(player_id, game, level, day):
            return True, claim.streak_day
        earlier = await self._claim(player_id, game, level, day - dt.timedelta(days=1))
        return False, earlier.streak_day + 1 if earlier and not earlier.late else 1

    async def claim_prize(
        self, player_id: str, game: str, level: str, day: dt.date, match_id: str
    ) -> int:
        """The streak day to pay this match for, or 0 if another of the player's got there first.

        The claim is stored before the move, and names the match, so a retry is paid just the same.
        """
        _, streak_day = await self.prize(player_id, game, level, day)
        key = self._prize_key(player_id, game, level, day)
        late = self._clock() >= day_closes_ms(day)
        wanted = PrizeClaimed(player_id, game, level, day, match_id, streak_day, late)
        claim = await self._write_once(key, wanted)
        assert isinstance(claim, PrizeClaimed)
        return claim.streak_day if claim.match_id == match_id else 0

    def _prize_key(self, player_id: str, game: str, level: str, day: dt.date) -> str:
        return f"{OTHER_KEY_PREFIX}prize{self.derived_id('prize', player_id, game, level, day)}"

    async def _claim(
        self, player_id: str, game: str, level: str, day: dt.date
    ) -> PrizeClaimed | None:
        event = await self._read(self._prize_key(player_id, game, level, day))
        return event if isinstance(event, PrizeClaimed) else None

    async def _read(self, key: str) -> Event | None:
        stored = await self._log.last(key)
        return decode_entry(stored.data).events[0] if stored else None

    async def _write_once(self, key: str, event: Event) -> Event:
        """Whichever event was stored first under the key."""
        if first := await self._read(key):
            return first
        with contextlib.suppress(Conflict):
            await self._log.append(key, Entry(EVENT_VERSION, 1, self._clock(), (event,)), after=0)
            return event
        if first := await self._read(key):
            return first
        raise NoReply(key)
