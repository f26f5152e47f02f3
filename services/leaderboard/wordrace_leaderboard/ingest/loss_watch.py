"""Says in the service's log, its metrics and its `/readyz` that the log has lost entries."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import NoReturn

import asyncpg
import structlog
from prometheus_client import Gauge

from wordrace_shared.contracts.condition import Trouble
from wordrace_shared.contracts.errors import NoReply
from wordrace_shared.contracts.losses import DATA_LOST
from wordrace_shared.nats.bus import Bus

from .. import database
from . import losses

LOOK_EVERY_S = 5

LOST = Gauge("wordrace_log_lost_entries", "Entries that the log has lost, less those accepted.")

log = structlog.get_logger()


class LossWatch:
    def __init__(self, bus: Bus, pool: asyncpg.Pool, unreadable: Mapping[int, int]) -> None:
        self._bus, self._pool, self._unreadable = bus, pool, unreadable
        self.troubles: tuple[Trouble, ...] = ()

    async def run(self) -> NoReturn:
        while True:
            with suppress(NoReply, *database.UNAVAILABLE):
                self._note(await losses.find(self._bus, self._pool, self._unreadable))
            await asyncio.sleep(LOOK_EVERY_S)

    def _note(self, found: list[losses.Loss]) -> None:
        LOST.set(sum(loss.entries for loss in found))
        if found and not self.troubles:
            log.error(DATA_LOST, detail=losses.advice(found))
        elif self.troubles and not found:
            log.info("trouble_over", code=DATA_LOST)
        self.troubles = (Trouble(DATA_LOST, losses.advice(found)),) if found else ()
