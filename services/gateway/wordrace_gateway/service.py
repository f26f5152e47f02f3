"""Wires the gateway together and runs it."""

import asyncio
import contextlib
import gc

import structlog

from wordrace_shared.bus import Bus
from wordrace_shared.clock import Clock
from wordrace_shared.settings import Settings, required

from . import metrics, server
from .app import make_app
from .backend import Backend
from .context import Gateway
from .players import hiding
from .store import Store

log = structlog.get_logger()


async def run(settings: Settings, clock: Clock, stop: asyncio.Event) -> None:
    nats_url = required(settings.nats_url, "WORDRACE_NATS_URL")
    database_url = required(settings.database_url, "WORDRACE_DATABASE_URL")
    proxies = server.trusted_proxies(settings)
    async with contextlib.AsyncExitStack() as held:
        listener = held.enter_context(server.listen(settings))
        store = await Store.open(database_url)
        held.callback(store.close)
        backend = Backend(await held.enter_async_context(Bus(nats_url, "gateway")))
        await backend.game.start()
        gateway = Gateway(settings, clock, backend, store)
        await gateway.listen_to_peers()
        metrics.SOCKETS.set_function(lambda: gateway.census.total)
        metrics.ROOMS.set_function(lambda: len(gateway.rooms))
        metrics.DATABASE_UP.set_function(lambda: store.reachable)
        app = make_app(gateway)
        gc.freeze()
        log.info("listening", host=settings.host, port=listener.getsockname()[1])
        try:
            async with asyncio.TaskGroup() as group:
                chores = [
                    group.create_task(chore)
                    for chore in (
                        store.keep_probing(gateway.database_returned),
                        hiding.keep_sweeping(store, backend.ask),
                        gateway.fetch_key_soon(),
                        gateway.keep_rechecking(),
                        gateway.keep_telling_audiences(),
                        gateway.rooms.keep_checking(),
                    )
                ]
                serving = group.create_task(server.serve(app, listener, proxies, stop))
                await stop.wait()
                gateway.rooms.closing = True
                await serving
                for task in chores:
                    task.cancel()
        except ExceptionGroup as failures:
            # The host should read a `SettingsError` as it is.
            raise failures.exceptions[0] from None
