"""How long to wait between tries, and when to stop trying."""

import asyncio
import random
from time import monotonic

from .errors import WordraceError

FIRST_PAUSE_S = 0.05
LONGEST_PAUSE_S = 2.0


class Patience:
    def __init__(self, seconds: float) -> None:
        self._give_up_at = monotonic() + seconds
        self._pause_s = FIRST_PAUSE_S

    @property
    def left_s(self) -> float:
        return max(0.0, self._give_up_at - monotonic())

    async def pause(self, error: WordraceError, at_least_s: float = 0) -> None:
        """Wait before the next try, or raise `error` if there is no time for one."""
        # At random, so that a gateway's clients don't all come back at once.
        pause_s = max(at_least_s, self._pause_s * random.uniform(0.5, 1))
        if pause_s >= self.left_s:
            raise error
        self._pause_s = min(2 * self._pause_s, LONGEST_PAUSE_S)
        await asyncio.sleep(pause_s)
