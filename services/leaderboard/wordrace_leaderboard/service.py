"""Wires the leaderboard service together and runs it."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial

import msgspec

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.queries import AnyQuery, GetLiveMatches
from wordrace_shared.nats import rpc
from wordrace_shared.nats.bus import Bus
from wordrace_shared.nats.failover import leaving_if_stranded
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.runtime.health import health_server
from wordrace_shared.runtime.settings import Settings, required
from wordrace_shared.runtime.tasks import Tasks
from wordrace_shared.wire.status import Status

from . import database
from .ingest.loss_watch import LossWatch
from .ingest.projector import Projector
from .queries.answer import answer
from .queries.seen import entries_seen

STOP_GRACE_S = 2

_decode_query = msgspec.json.Decoder(AnyQuery).decode


async def run(settings: Settings, clock: Clock, stop: asyncio.Event) -> None:
    url = required(settings.database_url, "WORDRACE_DATABASE_URL")
    bus = Bus(settings.nats_url, "leaderboard")
    readers, writer = await database.open_readers(url), await database.open_writer(url)
    projector = Projector(bus, writer, url)
    loss_watch = LossWatch(bus, readers, projector.unreadable)

    async def reply(data: bytes) -> object:
        try:
            query = _decode_query(data)
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            raise Refusal(400, "bad_request", f"The query is not valid: {error}.") from None
        answered = await answer(readers, query, clock())
        if isinstance(answered, Status):
            answered.projection_lag = projector.lag()
            answered.complain(*loss_watch.troubles)
        return answered

    async def ready() -> bool:
        if projector.trouble or not bus.connected:
            return False
        try:
            await answer(readers, GetLiveMatches(limit=1), clock())
        except Refusal:
            return False
        return True

    async with AsyncExitStack() as held:
        held.callback(readers.terminate)
        held.callback(writer.terminate)
        await held.enter_async_context(health_server(settings, ready, lambda: loss_watch.troubles))
        await held.enter_async_context(bus)
        await held.enter_async_context(leaving_if_stranded(bus))
        answering = Tasks()
        held.push_async_callback(answering.close, STOP_GRACE_S)
        served: dict[str, Callable[[bytes], Awaitable[object]]] = {
            subjects.QUERY: reply,
            subjects.SEEN: partial(entries_seen, readers),
        }
        for subject, handler in served.items():
            subscription = await rpc.serve(bus, subject, handler, answering)
            held.push_async_callback(subscription.close)

        projecting = (projector.run(), projector.keep_announcing(), projector.measure_lag())
        tasks = [asyncio.create_task(job) for job in (*projecting, loss_watch.run(), stop.wait())]
        try:
            await next(asyncio.as_completed(tasks))
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
