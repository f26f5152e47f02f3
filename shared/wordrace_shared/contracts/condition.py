"""How an installation is doing, as its services and the host's commands tell each other."""

from msgspec import Struct

# In the state stream. It describes one machine's files, so a backup leaves it out.
LAST_BACKUP_KEY = "lastbackup"


class Trouble(Struct, frozen=True):
    """`code` is stable. `detail` tells the host what is wrong and what to do."""

    code: str
    detail: str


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
