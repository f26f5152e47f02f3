"""The time, in Unix milliseconds. Each service is handed its clock, so that a test can move it."""

import time
from collections.abc import Callable

Clock = Callable[[], int]


def system_clock() -> int:
    return time.time_ns() // 1_000_000
