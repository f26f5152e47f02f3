"""Bounds what one address can add for good, in the log and PostgreSQL together.

Each write counts for a little more than it was measured to take. Gateways tell each other what they
have counted, so that the bound is the installation's.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import humanize

from wordrace_shared.contracts.games import HOUSE_BOTS
from wordrace_shared.runtime.trouble_log import CrowdLog

from .limits import EXEMPT_ORIGIN, STORED_KB, Limiter, RateLimited

MOVE_KB = 0.25
# Any write that names no size of its own.
WRITE_KB = 1.0
# A seat's results, and its rows on the boards and in lists.
SEAT_KB = 6.0
BOT_MOVES_KB = 15.0
# A lobby notes each time that its host comes and goes.
LOBBY_KB = 20.0
# The most tournaments that a repeat makes with nobody there, and those that playing one earns it.
REPEAT_KB = 2000.0
PUBLIC_REPEAT_ENTRY_KB = 50.0

# Only moves may use the last of the allowance, so that the races under way can finish.
_KEPT_FOR_MOVES = 1 / 9
_MAX_UNTOLD = 1000


class StorageLimited(RateLimited):
    def __init__(self, wait_s: int) -> None:
        super().__init__(STORED_KB.what, wait_s)
        self.code = "storage_limit"
        self.detail = (
            "Your network has stored as much here as it may for now. "
            f"Try again in {humanize.naturaldelta(wait_s)}, or ask the site's host to allow more."
        )


def match_kb(match: Mapping[str, Any]) -> float:
    """What a match that has just been made will store, apart from other people and any move."""
    bots = sum(seat["player"]["id"] in HOUSE_BOTS for seat in match["seats"])
    lobby = match.get("start") == "manual"
    return SEAT_KB + bots * (SEAT_KB + BOT_MOVES_KB) + lobby * LOBBY_KB


class StorageMeter:
    """Its limiter is its own, so that no flood of other buckets can push one of these out."""

    def __init__(self, limiter: Limiter) -> None:
        self._limiter = limiter
        self._untold: defaultdict[str, float] = defaultdict(float)
        self._crowd_log = CrowdLog("storage_limit_reached", period_s=600)

    def spend(self, origin: str, kb: float) -> None:
        if not self._counts(origin):
            return
        try:
            keep = 0 if kb == MOVE_KB else _KEPT_FOR_MOVES
            self._limiter.spend(STORED_KB, origin, kb, keep=keep)
        except RateLimited as limited:
            self._crowd_log.refused("writes", origin=origin)
            raise StorageLimited(limited.wait_s) from None
        self._note(origin, kb)

    def add(self, origin: str, kb: float) -> None:
        """For what a write turned out to cost beyond what it was let in for, which may be less."""
        if self._counts(origin):
            self._limiter.owe(STORED_KB, origin, kb)
            self._note(origin, kb)

    def _counts(self, origin: str) -> bool:
        return self._limiter.enabled and not origin.startswith(EXEMPT_ORIGIN)

    def _note(self, origin: str, kb: float) -> None:
        if origin in self._untold or len(self._untold) < _MAX_UNTOLD:
            self._untold[origin] += kb

    def take_untold(self) -> dict[str, float]:
        untold, self._untold = self._untold, defaultdict(float)
        return dict(untold)

    def hear(self, spent: Mapping[str, float]) -> None:
        for origin, kb in spent.items():
            self._limiter.owe(STORED_KB, origin, kb)
