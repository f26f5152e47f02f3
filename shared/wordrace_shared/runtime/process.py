"""Runs one service as a process."""

import asyncio
import signal
import sys
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

import structlog
import uvloop

from ..contracts.errors import NoReply
from .clock import Clock, system_clock
from .logging_setup import set_up_logs
from .settings import Settings, SettingsError, load_settings

T = TypeVar("T")
Run = Callable[[Settings, Clock, asyncio.Event], Coroutine[Any, Any, None]]

# A service that has not stopped by then, such as one still waiting for NATS, is cancelled.
STOP_GRACE_S = 8
EXIT_BAD_SETTINGS = 2

log = structlog.get_logger()


async def _run_until_signal(run: Run, settings: Settings, clock: Clock) -> None:
    loop = asyncio.get_running_loop()
    stop = asyncio.Event()
    task = asyncio.create_task(run(settings, clock, stop))

    def begin_stopping() -> None:
        stop.set()
        loop.call_later(STOP_GRACE_S, task.cancel)

    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, begin_stopping)
    await asyncio.wait([task])
    if not task.cancelled():
        task.result()


def run_service(name: str, run: Run, clock: Clock = system_clock) -> None:
    try:
        settings = load_settings()
        set_up_logs(name, settings.log_level)
        uvloop.run(_run_until_signal(run, settings, clock))
    except SettingsError as error:
        print(f"wordrace {name}: {error}", file=sys.stderr)
        sys.exit(EXIT_BAD_SETTINGS)
    except Exception:
        log.exception("service_failed")
        sys.exit(1)


async def pause(stop: asyncio.Event, seconds: float) -> bool:
    """Sleep, and say whether to go on."""
    try:
        async with asyncio.timeout(seconds):
            await stop.wait()
    except TimeoutError:
        return True
    return False


async def keep_trying(attempt: Callable[[], Awaitable[T]], stop: asyncio.Event) -> T:
    """Wait for NATS to be able to do something. Being told to stop cancels the caller."""
    complaint = ""
    while True:
        try:
            return await attempt()
        except NoReply as error:
            if str(error) != complaint:
                complaint = str(error)
                log.info("waiting_for_nats", reason=complaint)
        if not await pause(stop, 0.1):
            raise asyncio.CancelledError
