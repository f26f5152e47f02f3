"""Wires the gateway together and runs it."""

import asyncio
import contextlib
import gc

import structlog

from wordrace_shared.bus import Bus
from wordrace_shared.clock import Clock
from wordrace_shared.failover import leaving_if_stranded
from wordrace_shared.settings import Settings, required

from . import metrics, server
from .app import make_app
from .backend import Backend
from .context import Gateway
from .players import hiding
from .store import Store

log = structlog.get_logger()


async def run(settings: Settings, clock: Clock, stop: asyncio.Event) -> None:
    bus = Bus(settings.nats_url, "gateway")
    database_url = required(settings.database_url, "WORDRACE_DATABASE_URL")
    proxies = server.trusted_proxies(settings)
    with (
        server.listen(settings) as listener,
        contextlib.closing(await Store.open(database_url)) as store,
    ):
        gateway = Gateway(settings, clock, Backend(bus), store)
        metrics.SOCKETS.set_function(lambda: gateway.census.total)
        metrics.ROOMS.set_function(lambda: len(gateway.rooms))
        metrics.DATABASE_UP.set_function(lambda: store.reachable)
        app = make_app(gateway)
        gc.freeze()
        log.info("listening", host=settings.host, port=listener.getsockname()[1])
        try:
            # It serves at once: liveness and stopping wait for neither NATS nor PostgreSQL.
            async with asyncio.TaskGroup() as group:
                probing = group.create_task(store.keep_probing(gateway.database_returned))
                working = group.create_task(_work_on_nats(gateway))
                serving = group.create_task(server.serve(app, listener, proxies, stop))
                await stop.wait()
                gateway.rooms.closing = True
                await serving
                probing.cancel()
                working.cancel()
        except ExceptionGroup as failures:
            # The host should read a `SettingsError` as it is.
            raise failures.exceptions[0] from None


async def _work_on_nats(gateway: Gateway) -> None:
    async def hears_a_worker() -> bool:
        return gateway.backend.game.workers.any_alive()

    async with gateway.backend.bus as bus, leaving_if_stranded(bus, hears_a_worker):
        await gateway.start()
        await asyncio.gather(
            hiding.keep_sweeping(gateway.store, gateway.ask),
            gateway.fetch_key_soon(),
            gateway.keep_rechecking(),
            gateway.keep_telling_audiences(),
            gateway.rooms.keep_checking(),
        )
