"""Wires the gateway together and runs it."""

import asyncio
import contextlib

import structlog

from wordrace_shared.contracts.condition import combined
from wordrace_shared.nats.bus import Bus
from wordrace_shared.nats.failover import leaving_if_stranded
from wordrace_shared.runtime import collector
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.runtime.settings import Settings, required
from wordrace_shared.runtime.storage_metrics import exporting_storage

from . import metrics
from .backend.database import Database
from .backend.services import Services
from .clubs import house
from .context import Gateway
from .http import server
from .http.app import make_app
from .players import hiding
from .sockets import attendance
from .sockets.match_room import MatchRoom

log = structlog.get_logger()


async def run(settings: Settings, clock: Clock, stop: asyncio.Event) -> None:
    bus = Bus(settings.nats_url, "gateway")
    database_url = required(settings.database_url, "WORDRACE_DATABASE_URL")
    proxies = server.trusted_proxies(settings)
    services = Services(bus)
    with (
        exporting_storage(lambda: combined(services.game.workers.storages())),
        server.listen(settings) as listener,
        contextlib.closing(await Database.open(database_url)) as database,
    ):
        gateway = Gateway(settings, clock, services, database)
        metrics.SOCKETS.set_function(lambda: gateway.open_sockets.total)
        metrics.ROOMS.set_function(lambda: len(list(gateway.topics.of_kind(MatchRoom))))
        metrics.DATABASE_UP.set_function(lambda: database.reachable)
        app = make_app(gateway)
        collector.quieten()
        log.info("listening", host=settings.host, port=listener.getsockname()[1])
        try:
            # It serves at once: liveness and stopping wait for neither NATS nor PostgreSQL.
            async with asyncio.TaskGroup() as group:
                probing = group.create_task(database.keep_probing(gateway.database_returned))
                working = group.create_task(_work_on_nats(gateway))
                serving = group.create_task(server.serve(app, listener, proxies, stop))
                await stop.wait()
                gateway.topics.stopping = True
                await serving
                probing.cancel()
                working.cancel()
        except ExceptionGroup as failures:
            # The host should read a `SettingsError` as it is.
            raise failures.exceptions[0] from None


async def _make_house_club(gateway: Gateway) -> None:
    if gateway.settings.demo:
        await house.make_if_missing(gateway.database, gateway.clock)


async def _work_on_nats(gateway: Gateway) -> None:
    async def hears_a_worker() -> bool:
        return gateway.services.game.workers.any_alive()

    async with gateway.services.bus as bus, leaving_if_stranded(bus, hears_a_worker):
        await gateway.start()
        await asyncio.gather(
            hiding.keep_sweeping(gateway.database, gateway.services),
            gateway.fetch_key_soon(),
            gateway.keep_rechecking(),
            gateway.keep_telling_audiences(),
            gateway.topics.keep_checking(),
            gateway.outbox.keep_sweeping(),
            gateway.private_sockets.keep_rechecking(),
            attendance.keep_reporting(gateway.topics, gateway.services.game, gateway.id),
            _make_house_club(gateway),
        )
