"""How `wordrace status` prints what it found."""

from datetime import UTC, datetime

import humanize
import msgspec

from wordrace_shared.wire.status import Disk, Lag, Service, Status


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
