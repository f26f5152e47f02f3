"""What `wordrace status` prints. Programs read the JSON, so only ever add to it.

None is for a figure that couldn't be found out.
"""

from datetime import UTC, datetime

import humanize
import msgspec
from msgspec import Struct, field

from wordrace_shared.contracts.condition import Trouble

SERVICES = ("gateway", "game", "leaderboard", "nats", "postgres")


class Service(Struct):
    up: bool | None = None
    processes: int | None = None


class Disk(Struct):
    used_bytes: int | None = None
    free_bytes: int | None = None
    log_bytes: int | None = None
    log_limit_bytes: int | None = None


class Lag(Struct):
    entries: int
    seconds: float


class Backup(Struct):
    made_at: datetime
    path: str
    damaged: bool


class Status(Struct):
    url: str | None = None
    services: dict[str, Service] = field(default_factory=lambda: {s: Service() for s in SERVICES})
    players: int | None = None
    matches: int | None = None
    open_matches: int | None = None
    disk: Disk = field(default_factory=Disk)
    projection_lag: Lag | None = None
    last_backup: Backup | None = None
    problems: list[Trouble] = []

    def complain(self, *troubles: Trouble | None) -> None:
        """Several processes may see one problem, each with slightly different figures."""
        for trouble in filter(None, troubles):
            if trouble.code not in {known.code for known in self.problems}:
                self.problems.append(trouble)


def as_json(status: Status) -> str:
    return msgspec.json.format(msgspec.json.encode(status)).decode()


def as_text(status: Status) -> str:
    rows = {"address": status.url} if status.url else {}
    rows |= {name: _service(service) for name, service in status.services.items()}
    rows |= {
        "players": _known("{:,}", status.players),
        "matches": _known("{:,}, with {:,} open", status.matches, status.open_matches),
        "disk": _known("{} used, {} free", *map(_size, _disk(status.disk))),
        "log": _log(status.disk),
        "projection lag": _lag(status.projection_lag),
        "last backup": _backup(status),
    }
    lines = [f"{name:<16}{said}" for name, said in rows.items()]
    if not status.problems:
        return "\n".join([*lines, "", "No problems."])
    problems = [f"- {problem.detail} ({problem.code})" for problem in status.problems]
    return "\n".join([*lines, "", "Problems:", *problems])


def _known(form: str, *values: object) -> str:
    return "unknown" if None in values else form.format(*values)


def _service(service: Service) -> str:
    if not service.up:
        return "unknown" if service.up is None else "DOWN"
    return f"up, {service.processes} processes" if (service.processes or 1) > 1 else "up"


def _disk(disk: Disk) -> tuple[int | None, int | None]:
    return disk.used_bytes, disk.free_bytes


def _size(size: int | None) -> str | None:
    return None if size is None else humanize.naturalsize(size)


def _log(disk: Disk) -> str:
    limit = f" of {_size(disk.log_limit_bytes)}" if disk.log_limit_bytes else ""
    return _known("{}{}", _size(disk.log_bytes), limit)


def _lag(lag: Lag | None) -> str:
    if lag is None:
        return "unknown"
    return f"{lag.seconds:.1f} s, entries: {lag.entries:,}" if lag.entries else "none"


def _backup(status: Status) -> str:
    backup = status.last_backup
    if backup is None:
        return "none known"
    age = humanize.naturaltime(backup.made_at, when=datetime.now(UTC))
    return f"{age}{', of damaged data' * backup.damaged}: {backup.path}"
