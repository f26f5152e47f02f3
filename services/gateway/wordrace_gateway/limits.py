"""Every limit that a client can meet. Each gateway counts for itself, except for storage."""

import math
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.runtime.recent import Recent
from wordrace_shared.wire import clubs

MAX_BODY_BYTES = 64 * 1024
MAX_HEAD_WAIT_S = 20
MAX_BODY_WAIT_S = 20
MAX_FRAME_BYTES = 4 * 1024
MAX_NESTING = 16
MAX_NAME_CHARS = 32
MAX_DEVICES = 20
MAX_QUEUED_MOVES = 128
MAX_UNREAD_BYTES = 256 * 1024
MAX_SOCKETS = 50_000
MAX_MEMBERS = clubs.MAX_MEMBERS
MAX_CLUBS = 50
MAX_BLOCKS = 200
# A club remembers this many removed players, and as many hidden names of those who have gone.
MAX_REMOVED = 1000
MAX_OPEN_REPORTS = 50
MAX_REQUESTS_WAITING = 8000
MAX_BOARDS_WAITING = 4000
MAX_RECORDS_AT_ONCE = 2
MAX_RECORDS_WAITING = 10


_MAX_BUCKETS = 200_000


class Rate(NamedTuple):
    what: str
    burst: int
    per_minute: int


class Cap(NamedTuple):
    what: str
    most: int


# The host can change or lift each `Cap` and `Rate`, by its name here in lower case.
OPEN_MATCHES = Cap("open matches", 50)
SOCKETS_PER_ADDRESS = Cap("sockets at an address", 4000)
SOCKETS_PER_PLAYER = Cap("sockets of a player", 20)
# For each address, sized for a school of 500 behind one.
REQUESTS = Rate("requests", 20_000, 90_000)
NEW_PLAYERS = Rate("new players", 1000, 30)
SIGN_INS = Rate("sign-in attempts", 600, 12)
WRONG_CODES_AT_ADDRESS = Rate("wrong codes from this network", 300, 60)
# A browser asks about a mistyped link twice: once for the page, and once from it.
WRONG_LOOKUPS = Rate("wrong club codes", 600, 60)
REPORTS_AT_ADDRESS = Rate("reports from this network", 100, 1)
# In any 24 hours that comes to 911 MB at most. `storage.py` says what each thing counts for.
STORED_KB = Rate("stored kilobytes", 450_000, 320)
# For each player.
MOVES = Rate("moves", 120, 1200)
PREVIEWS = Rate("previews", 60, 600)
NEW_MATCHES = Rate("new matches", 30, 15)
# Each player who is invited counts as one.
INVITATIONS = Rate("invitations", 20, 5)
BLOCKS = Rate("changes to blocks", 60, 20)
INBOX_MARKS = Rate("changes to the inbox", 120, 120)
OWN_LISTS = Rate("lists of your games and rivals", 120, 120)
ACCOUNT_CHANGES = Rate("account changes", 20, 4)
WRONG_CODES = Rate("wrong codes", 20, 4)
NEW_CLUBS = Rate("new clubs", 20, 2)
NEW_TOURNAMENTS = Rate("new tournaments", 30, 6)
NEW_SEASONS = Rate("new seasons", 10, 1)
JOINS = Rate("joins and leaves", 60, 20)
HOST_CHANGES = Rate("changes by a host", 300, 120)
REACTIONS = Rate("reactions", 5, 30)
REPORTS = Rate("reports", 10, 1)
# For each player, or each address if there is no player.
SEARCHES = Rate("searches", 60, 60)
DOWNLOADS = Rate("records and calendar files", 20, 10)
# For each socket, whatever the frames hold. A socket that passes it is closed.
FRAMES = Rate("frames", 600, 3000)


class RateLimited(Refusal):
    def __init__(self, what: str, wait_s: int) -> None:
        super().__init__(429, "rate_limited", f"Too many {what}. Try again in {wait_s} s.")
        self.wait_s = wait_s


class Exempt(str):
    """Stands for an address that the host has exempted from the limits."""

    __slots__ = ()


# What an exempt address's origin starts with. Origins are sent and logged, so they are plain text.
EXEMPT_ORIGIN = "exempt-"


class Limiter:
    """Token buckets, each kept as the one time at which it will be full again.

    `rates` and `caps` have the host's changes. None is for a limit that is lifted.
    """

    def __init__(
        self,
        enabled: bool,
        now_s: Callable[[], float] = time.monotonic,
        rates: Mapping[Rate, Rate | None] | None = None,
        caps: Mapping[Cap, int | None] | None = None,
    ) -> None:
        self.enabled = enabled
        self._now_s = now_s
        self._rates, self._caps = rates or {}, caps or {}
        self._full_at_s: Recent[tuple[str, str | int], float] = Recent(_MAX_BUCKETS)

    def most(self, cap: Cap, who: str) -> int | None:
        return self._caps.get(cap, cap.most) if self._applies_to(who) else None

    def spend(self, rate: Rate, who: str | int, count: float = 1, *, keep: float = 0) -> None:
        """`keep` is the part of the burst that must be left afterwards."""
        if own := self._in_force(rate, who):
            self._full_at_s.put((own.what, who), self._after_spending(own, who, count, keep))

    def check(self, rate: Rate, who: str | int) -> None:
        """Refuses as `spend` would, but takes nothing."""
        if own := self._in_force(rate, who):
            self._after_spending(own, who, 1, 0)

    def owe(self, rate: Rate, who: str | int, count: float) -> None:
        """For what has happened already, even if that overdraws the bucket."""
        self.spend(rate, who, count, keep=-math.inf)

    def _applies_to(self, who: str | int) -> bool:
        return self.enabled and type(who) is not Exempt

    def _in_force(self, rate: Rate, who: str | int) -> Rate | None:
        return self._rates.get(rate, rate) if self._applies_to(who) else None

    def _after_spending(self, rate: Rate, who: str | int, count: float, keep: float) -> float:
        now_s, cost_s = self._now_s(), 60 / rate.per_minute
        owed_s = max((self._full_at_s.get((rate.what, who)) or now_s) - now_s, 0)
        wait_s = round(owed_s - (rate.burst * (1 - keep) - count) * cost_s, 6)
        if wait_s > 0:
            raise RateLimited(rate.what, math.ceil(wait_s))
        return now_s + owed_s + count * cost_s
