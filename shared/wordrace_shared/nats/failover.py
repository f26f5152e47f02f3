"""Leaves a NATS node that has lost the rest of its cluster.

Such a node keeps its clients and answers their pings, so nothing else would ever move them.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from time import monotonic

from ..contracts import subjects
from ..contracts.errors import NoReply
from . import streams
from .bus import Bus

CHECK_S = 1.0
# An election can take longer, but leaving a sound node costs only a reconnect.
STRANDED_S = 6.0

Check = Callable[[], Awaitable[bool]]


async def _reaches_log(bus: Bus) -> bool:
    try:
        found = await streams.info(bus, subjects.log_stream(0))
    except NoReply:
        return False
    return found is None or found.has_quorum


async def _keep_checking(bus: Bus, in_touch: Check) -> None:
    last_in_touch_s = monotonic()
    while bus.has_other_nodes:
        await asyncio.sleep(CHECK_S)
        if not bus.connected or await in_touch():
            last_in_touch_s = monotonic()
        elif monotonic() - last_in_touch_s > STRANDED_S:
            await bus.change_node()
            last_in_touch_s = monotonic()


@contextlib.asynccontextmanager
async def leaving_if_stranded(bus: Bus, in_touch: Check | None = None) -> AsyncIterator[None]:
    """A service that may not read the log brings its own check."""
    checking = asyncio.create_task(_keep_checking(bus, in_touch or partial(_reaches_log, bus)))
    try:
        yield
    finally:
        checking.cancel()
