"""How an installation is doing, as its services and the host's commands tell each other."""

from collections.abc import Sequence

from msgspec import Struct

from ..wire.status import Trouble as Trouble

# In the state stream. They describe one copy of the data, so a backup leaves them out.
LAST_BACKUP_KEY = "lastbackup"
CHECK_FAILED_KEY = "checkfailed"

DISK_LOW = "disk_low"
LOG_NEARLY_FULL = "log_nearly_full"
LOG_FULL = "log_full"
LOG_FROZEN = "log_frozen"
LOG_LOST = "log_lost"
# While one of these lasts, some moves or all of them are refused. The others are warnings.
REFUSING = (LOG_FULL, LOG_FROZEN, LOG_LOST)


class LastBackup(Struct, frozen=True):
    made_at_ms: int
    path: str
    damaged: bool = False


class Storage(Struct, frozen=True, kw_only=True):
    """What a game worker last saw of the room for the log. None is for what it can't see."""

    log_bytes: int = 0
    log_limit_bytes: int | None = None
    disk_used_bytes: int | None = None
    disk_free_bytes: int | None = None
    last_backup_ms: int | None = None
    troubles: tuple[Trouble, ...] = ()

    @property
    def refuses_moves(self) -> bool:
        return any(trouble.code in REFUSING for trouble in self.troubles)


def combined(storages: Sequence[Storage]) -> Storage | None:
    """What several workers see, as one: the fullest disk, and one trouble of each code."""
    if not storages:
        return None
    watching = [each for each in storages if each.disk_free_bytes is not None]
    fullest = min(watching or storages, key=lambda each: each.disk_free_bytes or 0)
    largest = max(storages, key=lambda each: each.log_bytes)
    troubles = {trouble.code: trouble for each in storages for trouble in each.troubles}
    return Storage(
        log_bytes=largest.log_bytes,
        log_limit_bytes=largest.log_limit_bytes,
        disk_used_bytes=fullest.disk_used_bytes,
        disk_free_bytes=fullest.disk_free_bytes,
        last_backup_ms=max(each.last_backup_ms or 0 for each in storages) or None,
        troubles=tuple(troubles.values()),
    )
