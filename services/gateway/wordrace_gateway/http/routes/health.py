"""Liveness, readiness and metrics."""

import prometheus_client
from litestar import Response, get
from msgspec import Struct

from ... import limits
from ..callers import address_of
from .common import Call, gateway_of


class Liveness(Struct):
    alive: bool = True


class Readiness(Struct):
    """`database` may be false on a gateway that is ready: races under way don't need it."""

    ready: bool
    nats: bool
    game: bool
    database: bool


@get("/healthz")
async def healthz() -> Liveness:
    """200 while the process answers. Restarting it would mend nothing else."""
    return Liveness()


@get("/readyz")
async def readyz(request: Call) -> Response[Readiness]:
    """200 once a race can be played, and otherwise 503."""
    gateway = gateway_of(request)
    gateway.limiter.spend(limits.REQUESTS, address_of(request))
    game, database = await gateway.game_answers(), gateway.database
    ready = game and (database.reachable or database.away)
    readiness = Readiness(ready, gateway.services.bus.connected, game, database.reachable)
    return Response(readiness, status_code=200 if ready else 503)


@get("/metrics", media_type="text/plain")
async def get_metrics() -> Response[bytes]:
    """For Prometheus."""
    body = prometheus_client.generate_latest()
    return Response(body, media_type="text/plain; version=0.0.4")


HANDLERS = [healthz, readyz, get_metrics]
