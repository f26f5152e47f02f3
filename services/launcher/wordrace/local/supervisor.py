"""Keeps the children of `wordrace serve` running."""

import os
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import structlog

from wordrace.errors import LaunchError
from wordrace.local.child import Child
from wordrace.local.data import Servers
from wordrace.local.thaw import Thaw, has_room, reports_frozen

FIRST_RESTART_DELAY_S = 0.1
MAX_RESTART_DELAY_S = 10.0
STEADY_AFTER_S = 30.0
MAX_LOG_BYTES = 10 * 2**20

log = structlog.get_logger()


class Supervisor:
    def __init__(self, servers: Servers, services: list[Child]) -> None:
        self._servers = [*servers.nats.nodes, servers.postgres.child]
        self._watched = [Restarts(child, time.monotonic()) for child in (*self._servers, *services)]
        (nats,) = servers.nats.nodes
        (game,) = (child for child in services if child.name == "game")
        self._thaw = Thaw(nats, partial(reports_frozen, game), partial(has_room, nats))

    def check(self) -> None:
        """Call it several times a second."""
        self._thaw.check(time.monotonic())
        for restarts in self._watched:
            restarts.check(time.monotonic())
        for child in self._servers:
            _trim_log(child.log_path)


@dataclass
class Restarts:
    """A child that keeps dying is started less and less often, but is never given up on."""

    child: Child
    started_s: float
    delay_s: float = 0.0
    due_s: float | None = None

    def check(self, now_s: float) -> None:
        if self.child.running:
            return
        if self.due_s is None:
            steady = now_s - self.started_s > STEADY_AFTER_S
            doubled_s = 0 if steady else min(2 * self.delay_s, MAX_RESTART_DELAY_S)
            self.delay_s = max(FIRST_RESTART_DELAY_S, doubled_s)
            self.due_s = now_s + self.delay_s
            log.warning(
                "child_stopped",
                child=self.child.name,
                status=self.child.exit_code,
                restart_in_s=self.delay_s,
            )
        elif now_s >= self.due_s:
            self.started_s, self.due_s = now_s, None
            try:
                self.child.start()
            except (LaunchError, OSError) as error:
                log.error("child_not_started", child=self.child.name, reason=str(error))


def _trim_log(path: Path | None) -> None:
    # A full disk mustn't take the supervisor down with it.
    with suppress(OSError):
        if path and path.stat().st_size > MAX_LOG_BYTES:
            older = path.with_suffix(".log.1")
            try:
                shutil.copyfile(path, older)
            except OSError:
                older.unlink(missing_ok=True)  # Half a copy would keep the last of the room.
            os.truncate(path, 0)
