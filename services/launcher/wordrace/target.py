"""Which installation a host's command is aimed at."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import asyncpg
import msgspec

from wordrace.errors import LaunchError
from wordrace.local.data import claim, find_running, require_used, require_whole
from wordrace.local.folders import default_data
from wordrace.local.halves import start_whole
from wordrace_shared.contracts.errors import NoReply
from wordrace_shared.postgres.pool import DATABASE_DOWN
from wordrace_shared.runtime.logging_setup import set_up_logs
from wordrace_shared.runtime.settings import Settings, load_settings, required

T = TypeVar("T")
SERVER_FAILURES: tuple[type[Exception], ...] = (
    *DATABASE_DOWN,
    asyncpg.PostgresError,
    NoReply,
)


def data_folder(chosen: Path | None) -> Path:
    return (chosen or default_data()).expanduser().resolve()


def named_by_urls(chosen: Path | None) -> Settings | None:
    """The settings, if they name the target. A folder given with --data comes before them."""
    settings = load_settings()
    if chosen or not (settings.nats_url or settings.database_url):
        return None
    required(settings.nats_url, "WORDRACE_NATS_URL")
    required(settings.database_url, "WORDRACE_DATABASE_URL")
    return settings


def with_urls(nats_url: str, database_url: str) -> Settings:
    """The settings for the single nats-server and the PostgreSQL of a data folder."""
    return msgspec.structs.replace(
        load_settings(), nats_url=nats_url, database_url=database_url, replicas=1
    )


def running_target(chosen: Path | None) -> Settings:
    if settings := named_by_urls(chosen):
        return settings
    data = data_folder(chosen)
    if running := find_running(data):
        return with_urls(running.nats_url, running.database_url)
    raise LaunchError(
        f"No Wordrace is running on {data}. Start `wordrace serve`, name its folder with --data, "
        "or set WORDRACE_NATS_URL and WORDRACE_DATABASE_URL."
    )


@contextmanager
def any_target(chosen: Path | None) -> Iterator[Settings]:
    """Like `running_target`, but a stopped folder has its two servers started for the block."""
    data = data_folder(chosen)
    if named_by_urls(chosen) or find_running(data):
        yield running_target(chosen)
        return
    require_used(data)
    _require_owner(data)
    with ExitStack() as held:
        claim(data, held)
        require_whole(data)
        servers, _ = start_whole(data, held)
        yield with_urls(servers.nats.url("admin"), servers.database_url)


def _require_owner(data: Path) -> None:
    """Servers that root started would leave files that the folder's own user can't change."""
    if next(data.glob("nats"), data).stat().st_uid != os.geteuid():
        raise LaunchError(
            f"{data} belongs to another user. Run this as that user, or start Wordrace first."
        )


async def explained(work: Awaitable[T]) -> T:
    """Turns a server's failure into a sentence."""
    try:
        return await work
    except SERVER_FAILURES as error:
        raise LaunchError(f"That didn't finish: {str(error) or 'no answer in time'}.") from None


def run_against(settings: Settings, work: Callable[[Settings], Coroutine[Any, Any, T]]) -> T:
    set_up_logs("command", "error")
    return asyncio.run(explained(work(settings)))
