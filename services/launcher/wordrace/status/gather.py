"""Looks at every part of an installation. One that fails doesn't hide the others."""

import asyncio
import shutil
from collections.abc import Awaitable
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

import asyncpg

from wordrace.backup import messages, player_rows
from wordrace.backup.shelf import stored_shelf
from wordrace.check.losses import find_losses
from wordrace.errors import LaunchError
from wordrace.local.child import is_locked
from wordrace.local.data import find_running, require_used, require_whole
from wordrace.local.halves import require_players
from wordrace.status import backups, services, tables
from wordrace.target import SERVER_FAILURES, data_folder, named_by_urls, run_against, with_urls
from wordrace_shared.contracts.condition import Trouble
from wordrace_shared.contracts.wellness import judge_backups
from wordrace_shared.log.upkeep import read_upkeep
from wordrace_shared.nats.bus import Bus
from wordrace_shared.runtime.disk import disk_trouble
from wordrace_shared.runtime.settings import Settings, SettingsError
from wordrace_shared.wire.status import Status

T = TypeVar("T")
STEP_TIMEOUT_S = 15


def status_of(chosen: Path | None) -> Status:
    status, now = Status(), datetime.now(UTC)
    if settings := named_by_urls(chosen):
        status.url = settings.public_url or None
        made_at = run_against(settings, lambda target: _ask_servers(target, status))
        judge_backups(status, made_at if settings.backup_keep else None, now)
        return status

    data, made_at = data_folder(chosen), None
    if running := find_running(data):
        status.url = running.url
        settings = with_urls(running.nats_url, running.database_url)
        made_at = run_against(settings, lambda target: _ask_servers(target, status))
    else:
        _describe_stopped(data, status)
    _look_at_folder(data, status, made_at, now)
    return status


def _describe_stopped(data: Path, status: Status) -> None:
    try:
        require_used(data)
        require_whole(data)
        require_players(data)
    except LaunchError as error:
        detail = str(error)
    else:
        detail = f"Wordrace isn't running on {data}. Start `wordrace serve`."
    if data.is_dir() and is_locked(data / "lock"):
        detail = f"Wordrace is starting or stopping on {data}, or another command is using it."
    else:
        for service in status.services.values():
            service.up = False
    status.complain(Trouble("not_running", detail))


def _look_at_folder(data: Path, status: Status, made_at: datetime | None, now: datetime) -> None:
    if data.is_dir():
        _, status.disk.used_bytes, status.disk.free_bytes = shutil.disk_usage(data)
        status.complain(disk_trouble(data))
    shelf = stored_shelf(data)
    if shelf is None:
        return
    status.last_backup = backups.last_on_shelf(shelf, status.last_backup)
    judge_backups(status, made_at if shelf.keep else None, now)
    if shelf.failure:
        status.complain(Trouble("backup_failed", f"The daily backup failed. {shelf.failure}"))
    folder = Path(shelf.folder)
    apart = shelf.keep and folder.is_dir() and folder.stat().st_dev != data.stat().st_dev
    if apart and disk_trouble(folder):
        detail = f"The disk that holds the backups in {folder} is nearly full. Make room on it."
        status.complain(Trouble("backup_disk_low", detail))


async def _ask_servers(settings: Settings, status: Status) -> datetime | None:
    """Returns when the log was made, if that could be found out."""
    made_at = None
    async with AsyncExitStack() as held:

        async def reach(name: str, connecting: AbstractAsyncContextManager[T]) -> T | None:
            found = await _step(status, f"{name}_down", "", held.enter_async_context(connecting))
            status.services[name].up = found is not None
            return found

        bus = await reach("nats", messages.connected(settings.nats_url))
        database = await reach("postgres", player_rows.connected(settings.database_url))
        if bus:
            await services.call_services(bus, status)
            made_at = await _step(status, "log_unreadable", "the log", read_upkeep(bus, status))
        if database:
            counting = tables.count_rows(database, status)
            await _step(status, "tables_unreadable", "the tables", counting)
        if bus and database:
            comparing = _compare(bus, database, status)
            await _step(status, "not_compared", "the log beside the tables", comparing)
    return made_at


async def _compare(bus: Bus, database: asyncpg.Connection, status: Status) -> None:
    status.problems += await find_losses(bus, database)
    await tables.measure_lag(bus, database, status)


async def _step(status: Status, code: str, what: str, work: Awaitable[T]) -> T | None:
    """A step that fails, or takes too long, becomes a problem."""
    try:
        return await asyncio.wait_for(work, STEP_TIMEOUT_S)
    except (LaunchError, SettingsError) as error:
        status.complain(Trouble(code, str(error)))
    except SERVER_FAILURES as error:
        reason = str(error) or "no answer in time"
        status.complain(Trouble(code, f"Couldn't read {what or 'from it'}: {reason}."))
    return None
