"""What NATS alone can say of an installation: its nodes, its last backup and its last check."""

from datetime import UTC, datetime

import msgspec
from msgspec import Struct

from ..contracts import subjects
from ..contracts.condition import CHECK_FAILED_KEY, LAST_BACKUP_KEY, LastBackup
from ..nats import streams
from ..nats.bus import Bus
from ..wire.status import Backup, Status, Trouble

QUERY_TIMEOUT_S = 5
# A replica answers its leader every second.
SILENT_REPLICA_NS = 5 * 10**9

_CHECK_FAILED = Trouble(
    "check_failed",
    "The last `wordrace check` found a fault. Do as it says, and run it again until it passes.",
)


class _Placement(Struct):
    class Cluster(Struct):
        class Replica(Struct):
            name: str
            active: int = 0
            offline: bool = False

        replicas: list[Replica] = []

    cluster: Cluster | None = None


async def read_upkeep(bus: Bus, status: Status) -> datetime | None:
    """Returns when the log was made, if there is one."""
    if said := await last_state(bus, LAST_BACKUP_KEY):
        note = msgspec.json.decode(said, type=LastBackup)
        made_at = datetime.fromtimestamp(note.made_at_ms // 1000, UTC)
        status.last_backup = Backup(made_at, note.path, note.damaged)
    status.complain(await check_trouble(bus))
    await _call_nodes(bus, status)
    found = await streams.info(bus, subjects.log_stream(0))
    return msgspec.convert(found.created, datetime) if found else None


async def last_state(bus: Bus, key: str) -> bytes | None:
    if await streams.info(bus, subjects.STATE_STREAM) is None:
        return None
    stored = await streams.last(bus, subjects.STATE_STREAM, subjects.state(key))
    return stored.data if stored else None


async def check_trouble(bus: Bus) -> Trouble | None:
    return _CHECK_FAILED if await last_state(bus, CHECK_FAILED_KEY) == b"true" else None


async def _call_nodes(bus: Bus, status: Status) -> None:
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
