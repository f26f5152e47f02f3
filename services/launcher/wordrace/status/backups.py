"""When the last backup was made, and whether that is good enough."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import msgspec

from wordrace.backup import messages
from wordrace.backup.shelf import Shelf
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.condition import LAST_BACKUP_KEY, LastBackup, Trouble
from wordrace_shared.nats import streams
from wordrace_shared.nats.bus import Bus
from wordrace_shared.wire.status import Backup, Status

# A day, and time for the next backup to be made.
OVERDUE_AFTER = timedelta(hours=26)


async def noted_backup(bus: Bus) -> Backup | None:
    said = await messages.last_state(bus, LAST_BACKUP_KEY)
    if said is None:
        return None
    note = msgspec.json.decode(said, type=LastBackup)
    return Backup(datetime.fromtimestamp(note.made_at_ms // 1000, UTC), note.path, note.damaged)


async def log_made_at(bus: Bus) -> datetime | None:
    found = await streams.info(bus, subjects.log_stream(0))
    return msgspec.convert(found.created, datetime) if found else None


def last_on_shelf(shelf: Shelf, noted: Backup | None) -> Backup | None:
    """On one machine the files can be seen, and one that is gone doesn't count."""
    found = [Backup(kept.made_at, str(kept.path), kept.damaged) for kept in shelf.ours()[:1]]
    if noted and Path(noted.path).exists():
        found.append(noted)
    return max(found, key=lambda backup: backup.made_at, default=None)


def judge_backups(status: Status, since: datetime | None, now: datetime) -> None:
    """`since` is when backups began to be expected, or None if they aren't."""
    last = status.last_backup
    if last and last.damaged:
        detail = (
            "The last backup is of damaged data, so keep the earlier ones. "
            "Once the damage is dealt with, run `wordrace backup FILE`."
        )
        status.complain(Trouble("backup_damaged", detail))
    if since and now - max(since, last.made_at if last else since) > OVERDUE_AFTER:
        detail = "There has been no backup for over a day. Run `wordrace backup FILE`."
        status.complain(Trouble("backup_overdue", detail))
