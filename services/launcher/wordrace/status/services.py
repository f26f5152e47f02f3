"""Which services and NATS nodes answer, and what they say of themselves."""

import msgspec
from msgspec import Struct

from wordrace import roll_call
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.condition import Trouble, combined
from wordrace_shared.contracts.errors import NoReply
from wordrace_shared.contracts.queries import GetLiveMatches
from wordrace_shared.nats import streams
from wordrace_shared.nats.bus import Bus
from wordrace_shared.nats.heartbeats import Workers
from wordrace_shared.wire.status import Disk, Service, Status

LISTEN_PERIODS = 1.5
QUERY_TIMEOUT_S = 5
# A replica answers its leader every second.
SILENT_REPLICA_NS = 5 * 10**9
IF_DOWN = {
    "gateway": "No gateway is running, so players can't connect.",
    "game": "No game service is running, so nobody can move.",
    "leaderboard": "No leaderboard service answers, so there are no leaderboards or profiles.",
}


class _Placement(Struct):
    class Cluster(Struct):
        class Replica(Struct):
            name: str
            active: int = 0
            offline: bool = False

        replicas: list[Replica] = []

    cluster: Cluster | None = None


async def call_services(bus: Bus, status: Status) -> None:
    workers = Workers()
    await workers.listen(bus)
    gateways = await roll_call.gateways(bus, LISTEN_PERIODS)
    games = len(workers.formats())
    status.services |= {
        "gateway": Service(bool(gateways), len(gateways)),
        "game": Service(bool(games), games),
        "leaderboard": Service(await _leaderboard_answers(bus)),
    }
    for name, effect in IF_DOWN.items():
        if not status.services[name].up:
            status.complain(Trouble(f"{name}_down", f"{effect} Its log says why."))
    status.complain(*(gateway.trouble for gateway in gateways))
    if seen := combined(workers.storages()):
        status.disk = Disk(
            seen.disk_used_bytes, seen.disk_free_bytes, seen.log_bytes, seen.log_limit_bytes
        )
        status.complain(*seen.troubles)


async def _leaderboard_answers(bus: Bus) -> bool:
    """Even a refusal, which it gives while PostgreSQL is away, shows that it runs."""
    query = msgspec.json.encode(GetLiveMatches(limit=1))
    try:
        await bus.request(subjects.QUERY, query, QUERY_TIMEOUT_S)
    except NoReply:
        return False
    return True


async def call_nodes(bus: Bus, status: Status) -> None:
    """Every stream has a copy on each node, so one stream's replicas stand for all."""
    path = f"STREAM.INFO.{subjects.log_stream(0)}"
    cluster = (await streams.api(bus, path, None, _Placement, QUERY_TIMEOUT_S)).cluster
    replicas = cluster.replicas if cluster else []
    silent = [r.name for r in replicas if r.offline or not 0 < r.active < SILENT_REPLICA_NS]
    status.services["nats"].processes = 1 + len(replicas) - len(silent)
    if silent:
        detail = (
            f"NATS doesn't hear from {', '.join(silent)}. Play stops if half its nodes are lost."
        )
        status.complain(Trouble("nats_node_down", detail))
