"""The backups that `wordrace serve` makes by itself: one each day, and one before an upgrade.

The daily one is made by this module as a process of its own, at low priority, so that it neither
holds up the supervisor nor leaves it large.
"""

import asyncio
import errno
import os
import signal
import sys
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from time import monotonic

import msgspec
import structlog

from wordrace.backup.shelf import Shelf, stored_shelf
from wordrace.backup.versions import upgrade_from
from wordrace.errors import LaunchError
from wordrace.local.child import Child
from wordrace.target import explained
from wordrace_shared.runtime.logging_setup import set_up_logs
from wordrace_shared.runtime.settings import Settings, SettingsError, load_settings

EVERY = timedelta(days=1)
LOOK_EVERY_S = 60
MAX_RETRY_S = 3600
MAX_RUN_S = 6 * 3600

log = structlog.get_logger()


def is_due(shelf: Shelf, now: datetime) -> bool:
    """A backup that is dated in the future, by a clock that was wrong, puts off no other."""
    return bool(shelf.keep) and not any(now - EVERY < kept.made_at <= now for kept in shelf.ours())


class DailyBackups:
    def __init__(self, data: Path, shelf: Shelf, settings: Settings) -> None:
        urls = {"WORDRACE_NATS_URL": settings.nats_url}
        urls["WORDRACE_DATABASE_URL"] = settings.database_url
        self._child = Child(
            "backup",
            [sys.executable, "-m", __name__, str(data)],
            os.environ | urls,
            data / "run" / "backup.pid",
            is_ready=lambda: True,
            port=0,
            stop_signal=signal.SIGINT,
        )
        self._data, self._shelf = data, shelf
        self._started_s = self._look_at_s = 0.0
        self._wait_s = LOOK_EVERY_S
        self._forced = False

    def check(self) -> None:
        """Call it often. It returns at once."""
        now_s = monotonic()
        if self._child.running and now_s - self._started_s > MAX_RUN_S:
            log.error("backup_failed", reason="It ran for six hours, and was stopped.")
            self._child.kill()
        if self._child.running or now_s < self._look_at_s:
            return
        try:
            self._shelf = stored_shelf(self._data) or self._shelf
            if self._forced or is_due(self._shelf, datetime.now(UTC)):
                # If it is still due at the next look, it failed, so each try waits for longer.
                self._wait_s = min(2 * self._wait_s, MAX_RETRY_S)
                self._started_s, self._forced = now_s, False
                self._child.start()
            else:
                self._wait_s = LOOK_EVERY_S
        except (LaunchError, OSError) as error:
            log.error("backup_failed", reason=str(error))
        self._look_at_s = now_s + self._wait_s

    def make_one_soon(self) -> None:
        self._forced, self._look_at_s = bool(self._shelf.keep), 0

    def stop(self) -> None:
        self._child.stop()


def back_up_before_upgrade(data: Path, shelf: Shelf, settings: Settings) -> None:
    """Call it before any service starts. An upgrade can't be undone without this backup."""
    try:
        if shelf.keep and (versions := asyncio.run(explained(upgrade_from(settings)))):
            log.info("backing_up_before_upgrade", folder=shelf.folder)
            asyncio.run(explained(_make(data, shelf, settings, versions)))
    except LaunchError as error:
        raise LaunchError(
            f"The backup before this upgrade failed, so nothing was upgraded. {error} "
            "Mend that and start again, or set WORDRACE_BACKUP_KEEP=0 to upgrade with no backup."
        ) from None


async def _make(data: Path, shelf: Shelf, settings: Settings, versions: str = "") -> None:
    # These bring in the rules, which the supervisor seldom needs.
    from wordrace.backup.command import save_on_shelf
    from wordrace.backup.lineage import lineage

    shelf = msgspec.structs.replace(shelf, id=await lineage(settings, "serve"), failure="")
    try:
        saved = await save_on_shelf(settings, shelf, versions)
    except OSError as error:
        if error.filename is None and error.errno != errno.ENOSPC:
            raise  # It is a connection's.
        raise LaunchError(f"Can't write in {shelf.folder}: {error.strerror}.") from None
    with suppress(OSError):  # The data's disk may be full, though the backups' isn't.
        shelf.store(data)
    if saved.damage:
        log.error("backup_of_damaged_data", file=str(saved.path), reason=saved.warning)
    else:
        log.info("backup_saved", file=str(saved.path), messages=saved.messages, rows=saved.rows)


def _make_daily(data: Path) -> None:
    os.nice(10)
    settings, shelf = load_settings(), stored_shelf(data)
    set_up_logs("backup", settings.log_level)
    if shelf is None:
        log.error("backup_failed", reason=f"{data} has lost its backups.json. Restart Wordrace.")
        return
    try:
        asyncio.run(explained(_make(data, shelf, settings)))
    except (LaunchError, SettingsError) as error:
        log.error("backup_failed", reason=str(error))
        with suppress(OSError):  # On a full disk, the log has to do.
            msgspec.structs.replace(shelf, failure=str(error)).store(data)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        _make_daily(Path(sys.argv[1]))
