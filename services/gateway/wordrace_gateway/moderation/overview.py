"""How the site is, and how busy it has been, from what each service can see."""

import asyncio
import contextlib
import datetime as dt

from wordrace_shared.contracts.commands import GetUpkeep
from wordrace_shared.contracts.dates import day_end_ms, day_of
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.queries import GetActivity, GetProgress
from wordrace_shared.contracts.wellness import judge_lag, judge_services, judge_storage
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.runtime.recent import Recent
from wordrace_shared.wire.moderation import Activity, DayActivity
from wordrace_shared.wire.status import Service, Status, Trouble

from ..backend.database import Database
from ..backend.peers import OtherAudiences
from ..backend.services import Services

DAYS_SHOWN = 30
_ASK_TIMEOUT_S = 5
# An anytime challenge is answered within a week, and counts for the day on which it was made.
_SETTLED_AFTER_DAYS = 8


class Overview:
    def __init__(
        self, database: Database, services: Services, clock: Clock, others: OtherAudiences
    ) -> None:
        self._database, self._services = database, services
        self._clock, self._others = clock, others
        self._settled: Recent[dt.date, DayActivity] = Recent(DAYS_SHOWN)

    async def status(self, url: str) -> Status:
        upkeep, progress = await asyncio.gather(self._part(GetUpkeep()), self._part(GetProgress()))
        status, workers = progress or Status(), self._services.game.workers
        if upkeep:
            await workers.wait_for_any()
        gateways, games = self._others.gateways(), len(workers.formats())
        ((status.players,),) = await self._database.fetch(
            "SELECT count(*) FROM players WHERE NOT erased"
        )
        status.url = url
        nodes = upkeep.services["nats"].processes if upkeep else None
        status.services = {
            "gateway": Service(True, 1 + len(gateways)),
            "game": Service(bool(games), games),
            "leaderboard": Service(progress is not None),
            "nats": Service(self._services.bus.connected, nodes),
            "postgres": Service(self._database.reachable),
        }
        judge_services(status)
        judge_storage(status, workers.storages())
        judge_lag(status)
        status.complain(self._database.trouble, *(each.trouble for each in gateways))
        if upkeep:
            status.last_backup = upkeep.last_backup
            status.complain(*upkeep.problems)
        elif games:
            status.complain(Trouble("log_unreadable", "No game service could read the log."))
        return status

    async def _part(self, request: GetUpkeep | GetProgress) -> Status | None:
        with contextlib.suppress(Refusal, TimeoutError):
            async with asyncio.timeout(_ASK_TIMEOUT_S):
                return await self._services.ask(request)
        return None

    async def activity(self) -> Activity:
        today = day_of(self._clock())
        return Activity([await self._day(today, ago) for ago in reversed(range(DAYS_SHOWN))])

    async def _day(self, today: dt.date, ago: int) -> DayActivity:
        date = today - dt.timedelta(ago)
        if (day := self._settled.get(date)) is None:
            day = await self._services.ask(GetActivity(date))
            ((day.new_players,),) = await self._database.fetch(
                "SELECT count(*) FROM players WHERE created_ms >= $1 AND created_ms < $2",
                *(day_end_ms(date - dt.timedelta(1)), day_end_ms(date)),
            )
            if ago > _SETTLED_AFTER_DAYS:
                self._settled.put(date, day)
        return day
