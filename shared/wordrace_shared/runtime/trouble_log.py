"""Logs troubles that last, without a line for each time that they are met."""

import time
from collections import Counter
from collections.abc import Iterable

import structlog

from ..contracts.condition import REFUSING, Trouble

REPEAT_AFTER_S = 30.0

log = structlog.get_logger()


class TroubleLog:
    """A trouble that comes and goes is logged at most once in `REPEAT_AFTER_S`."""

    def __init__(self) -> None:
        self._open: set[str] = set()
        self._quiet_until_s: dict[str, float] = {}

    def update(self, troubles: Iterable[Trouble], now_s: float) -> None:
        details = {trouble.code: trouble.detail for trouble in troubles}
        for code in sorted(self._open - details.keys()):
            self._open.remove(code)
            log.info("trouble_over", code=code)
        for code, detail in details.items():
            if code not in self._open and now_s >= self._quiet_until_s.get(code, now_s):
                self._open.add(code)
                self._quiet_until_s[code] = now_s + REPEAT_AFTER_S
                (log.error if code in REFUSING else log.warning)(code, detail=detail)


class CrowdLog:
    """Logs that work is being refused: at once, and then a count at most once in a period."""

    def __init__(self, event: str, period_s: float = 10) -> None:
        self._event, self._period_s = event, period_s
        self._quiet_until_s: dict[str, float] = {}
        self._refused = Counter[str]()

    def refused(self, what: str, **facts: object) -> None:
        """`what` is one of a few fixed words."""
        self._refused[what] += 1
        if (now_s := time.monotonic()) >= self._quiet_until_s.get(what, 0):
            self._quiet_until_s[what] = now_s + self._period_s
            log.warning(self._event, what=what, refused=self._refused.pop(what), **facts)
