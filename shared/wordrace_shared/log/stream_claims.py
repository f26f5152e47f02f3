"""Claims a cluster's streams back when NATS has forgotten them, before it deletes their files.

Before 2.15, a node whose disk fills erases its copy of the list of streams. If most nodes do, the
restarted cluster finds files that belong to no stream, and deletes them 30 seconds later. Making
the streams again within that time has each node take its files back.
"""

import asyncio
import contextlib
from time import monotonic

import structlog

from ..contracts.errors import NoReply
from ..nats import streams
from ..nats.bus import Bus
from ..nats.streams import StreamInfo

# A node that has only just started can deny a stream for a moment.
MISSING_FOR_S = 2.0

log = structlog.get_logger()


class StreamClaims:
    """`shortened` names the streams that came back with fewer entries than they had."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._known: dict[str, StreamInfo] = {}
        self._missing_since_s: dict[str, float] = {}
        self._in_doubt: set[str] = set()
        self.shortened: set[str] = set()

    async def info(self, name: str) -> StreamInfo:
        """Raises `NoReply` while the stream is missing."""
        found = await streams.info(self._bus, name)
        if found is None:
            if name in self._known:
                await self._miss(name)
            raise NoReply(name)
        self._missing_since_s.pop(name, None)
        if name in self._in_doubt and found.state.last_seq < self._known[name].state.last_seq:
            self.shortened.add(name)
        elif found.config["num_replicas"] > 1:
            self._known[name] = found
            self._in_doubt.discard(name)
            self.shortened.discard(name)
        return found

    async def _miss(self, name: str) -> None:
        self._in_doubt = set(self._known)  # Another worker may be the one that claims them.
        if monotonic() - self._missing_since_s.setdefault(name, monotonic()) >= MISSING_FOR_S:
            await asyncio.gather(*map(self._claim, self._known))

    async def _claim(self, name: str) -> None:
        """With the configuration that it had, since a lower limit would drop its oldest entries."""
        with contextlib.suppress(NoReply):
            if await streams.info(self._bus, name) is None:
                log.warning("claiming_forgotten_stream", stream=name)
                config = self._known[name].config
                await streams.api(self._bus, f"STREAM.CREATE.{name}", config, dict, timeout_s=5)
