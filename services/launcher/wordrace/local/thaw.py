"""Restarts a nats-server that a full disk has frozen, once the disk has room again."""

import http.client
from collections.abc import Callable
from dataclasses import dataclass

import structlog

from wordrace.local.child import Child
from wordrace.local.nats import store_of
from wordrace.local.ports import LOOPBACK
from wordrace_shared.contracts.condition import LOG_FROZEN
from wordrace_shared.runtime.disk import measure

ASK_EVERY_S = 1.0
FIRST_PAUSE_S = 10.0
MAX_PAUSE_S = 300.0

log = structlog.get_logger()


@dataclass
class Thaw:
    """A failing disk freezes it again and again, so the pause between restarts grows."""

    nats: Child
    is_frozen: Callable[[], bool]
    has_room: Callable[[], bool]
    _due_s: float = 0.0
    _pause_s: float = 0.0
    _restarted_s: float = 0.0

    def check(self, now_s: float) -> None:
        if now_s < self._due_s:
            return
        self._due_s = now_s + ASK_EVERY_S
        if self.nats.running and self.is_frozen() and self.has_room():
            steady = now_s - self._restarted_s > 2 * MAX_PAUSE_S
            doubled_s = 0 if steady else min(2 * self._pause_s, MAX_PAUSE_S)
            self._pause_s = max(FIRST_PAUSE_S, doubled_s)
            self._restarted_s, self._due_s = now_s, now_s + self._pause_s
            log.warning("restarting_frozen_nats")
            self.nats.stop()  # The supervisor starts it again, as it does any child that stops.


def has_room(nats: Child) -> bool:
    disk = measure(store_of(nats))
    return disk is not None and not disk.is_full


def reports_frozen(game: Child) -> bool:
    connection = http.client.HTTPConnection(LOOPBACK, game.port, timeout=1)
    try:
        connection.request("GET", "/readyz")
        return LOG_FROZEN in connection.getresponse().read().decode().splitlines()
    except (OSError, http.client.HTTPException):
        return False
    finally:
        connection.close()
