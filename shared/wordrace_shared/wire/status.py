"""What `wordrace status` prints, and moderators see. Programs read it, so only ever add to it.

None is for a figure that couldn't be found out.
"""

from datetime import datetime

from msgspec import Struct, field

SERVICES = ("gateway", "game", "leaderboard", "nats", "postgres")


class Trouble(Struct, frozen=True):
    """`code` is stable. `detail` tells the host what is wrong and what to do."""

    code: str
    detail: str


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
