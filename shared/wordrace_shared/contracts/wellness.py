"""Turns the figures of a `Status` into its problems, alike for the host and for moderators."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from ..wire.status import Disk, Status, Trouble
from .condition import Storage, combined

MAX_LAG_S = 30
# A day, and time for the next backup to be made.
OVERDUE_AFTER = timedelta(hours=26)
IF_DOWN = {
    "gateway": "No gateway is running, so players can't connect.",
    "game": "No game service is running, so nobody can move.",
    "leaderboard": "No leaderboard service answers, so there are no leaderboards or profiles.",
}


def judge_services(status: Status) -> None:
    for name, effect in IF_DOWN.items():
        if not status.services[name].up:
            status.complain(Trouble(f"{name}_down", f"{effect} Its log says why."))


def judge_storage(status: Status, storages: Sequence[Storage]) -> None:
    if seen := combined(storages):
        status.disk = Disk(
            seen.disk_used_bytes, seen.disk_free_bytes, seen.log_bytes, seen.log_limit_bytes
        )
        status.complain(*seen.troubles)


def judge_lag(status: Status) -> None:
    if (lag := status.projection_lag) and lag.seconds > MAX_LAG_S:
        detail = (
            f"The leaderboards are {lag.seconds:,.0f} s behind the log. "
            "If that doesn't shrink, the leaderboard service's log says why."
        )
        status.complain(Trouble("projection_behind", detail))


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
