"""Which rules a day is played under, so that no upgrade changes its deal or its word."""

import datetime as dt

from wordrace_shared.contracts.events import DamagedEntry, DayOpened, Event
from wordrace_shared.log.interface import Log
from wordrace_shared.runtime.clock import Clock

from ..aggregate import Draft, LastValue
from ..installation.switch import Switch
from ..rules.rulebook import Rulebook, Rulebooks
from ..store.keys import log_key
from ..store.repository import Repository

MAX_DAYS_CACHED = 4000


class DayRules:
    def __init__(self, log: Log[Event], clock: Clock, rulebooks: Rulebooks, switch: Switch) -> None:
        self._stored = Repository(LastValue[Event](), log, clock, max_settled=MAX_DAYS_CACHED)
        self._rulebooks = rulebooks
        self._switch = switch

    async def rulebook(self, day: dt.date, game: str, mode: str, level: str) -> Rulebook | None:
        """The rules that were current when anybody first asked for this day.

        A game, mode or level that came later has the first rules that offer it, which no further
        upgrade changes either. None means that those have yet to be switched on.
        """
        opened = await self._opened_under(day)
        if self._rulebooks[opened].offers(game, mode, level):
            return self._rulebooks[opened]
        for version in range(opened + 1, (await self._switch.current()).rules + 1):
            if self._rulebooks[version].offers(game, mode, level):
                return self._rulebooks[version]
        return None

    async def _opened_under(self, day: dt.date) -> int:
        async def open_day(draft: Draft[Event, Event]) -> None:
            if draft.before is None:
                draft.add(DayOpened((await self._switch.current()).rules))

        key = log_key("day", f"{day:%Y%m%d}")
        opened = self._stored.cached(key) or await self._stored.change(key, open_day)
        if not isinstance(opened, DayOpened) or opened.rules not in self._rulebooks:
            raise DamagedEntry(f"the rules of {day} are unknown to this release")
        return opened.rules
