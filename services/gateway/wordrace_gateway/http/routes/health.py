"""Liveness, readiness and metrics."""

import prometheus_client
from litestar import Response, get
from msgspec import Struct

from wordrace_shared.contracts.condition import combined

from ... import limits
from ..callers import address_of
from .common import Call, gateway_of


class Liveness(Struct):
    alive: bool = True


class Readiness(Struct):
    """`database` may be false on a gateway that is ready: races under way don't need it.

    `problems` holds the code of each trouble. Some are only warnings, and leave `ready` true.
    """

    ready: bool
    nats: bool
    game: bool
    database: bool
    problems: list[str]


@get("/healthz")
async def healthz() -> Liveness:
    """200 while the process answers. Restarting it would mend nothing else."""
    return Liveness()


@get("/readyz")
async def readyz(request: Call) -> Response[Readiness]:
    """200 if requests should be sent here, and otherwise 503. `ready` says if a race can be played.

    A full log makes `ready` false and leaves the status at 200. It strikes every gateway at once,
    and with all of them out of service nobody could watch a match or be told what is wrong.
    """
    gateway = gateway_of(request)
    gateway.limiter.spend(limits.REQUESTS, address_of(request))
    game, database = await gateway.game_answers(), gateway.database
    storage = combined(gateway.services.game.workers.storages())
    troubles = (*(storage.troubles if storage else ()), database.trouble)
    serves = game and not database.blocks_readiness
    readiness = Readiness(
        ready=serves and not (storage and storage.refuses_moves),
        nats=gateway.services.bus.connected,
        game=game,
        database=database.reachable,
        problems=[trouble.code for trouble in troubles if trouble],
    )
    return Response(readiness, status_code=200 if serves else 503)


@get("/metrics", media_type="text/plain")
async def get_metrics() -> Response[bytes]:
    """For Prometheus."""
    body = prometheus_client.generate_latest()
    return Response(body, media_type="text/plain; version=0.0.4")


HANDLERS = [healthz, readyz, get_metrics]
