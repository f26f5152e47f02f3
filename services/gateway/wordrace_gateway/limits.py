"""Every limit that a client can meet. Each gateway counts for itself."""

import ipaddress
import math
import time
from collections.abc import Callable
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
MAX_RECORDS_AT_ONCE = 2
MAX_RECORDS_WAITING = 10

# WORDRACE_RATE_LIMITS=off lifts these three and the rates.
MAX_OPEN_MATCHES = 50
MAX_SOCKETS_PER_ADDRESS = 2000
MAX_SOCKETS_PER_PLAYER = 20

_MAX_BUCKETS = 200_000


class Rate(NamedTuple):
    what: str
    burst: int
    per_minute: int


# For each address, sized for a room of 200 players and their screens behind one.
REQUESTS = Rate("requests", 12_000, 90_000)
NEW_PLAYERS = Rate("new players", 600, 30)
SIGN_INS = Rate("sign-in attempts", 60, 12)
WRONG_CODES_AT_ADDRESS = Rate("wrong codes from this network", 300, 60)
# A browser asks about a mistyped link twice: once for the page, and once from it.
WRONG_LOOKUPS = Rate("wrong club codes", 600, 60)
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
# For each player, or each address if there is no player.
SEARCHES = Rate("searches", 60, 60)
DOWNLOADS = Rate("records and calendar files", 20, 10)
# For each socket, whatever the frames hold. A socket that passes it is closed.
FRAMES = Rate("frames", 600, 3000)


class RateLimited(Refusal):
    def __init__(self, what: str, wait_s: int) -> None:
        super().__init__(429, "rate_limited", f"Too many {what}. Try again in {wait_s} s.")
        self.wait_s = wait_s


class Limiter:
    """Token buckets, each kept as the one time at which it will be full again."""

    def __init__(self, enabled: bool, now_s: Callable[[], float] = time.monotonic) -> None:
        self.enabled = enabled
        self._now_s = now_s
        self._full_at_s: Recent[tuple[str, str | int], float] = Recent(_MAX_BUCKETS)

    def spend(self, rate: Rate, who: str | int, count: int = 1) -> None:
        if self.enabled:
            self._full_at_s.put((rate.what, who), self._after_spending(rate, who, count))

    def check(self, rate: Rate, who: str | int) -> None:
        """Refuses as `spend` would, but takes nothing."""
        if self.enabled:
            self._after_spending(rate, who)

    def _after_spending(self, rate: Rate, who: str | int, count: int = 1) -> float:
        now_s, cost_s = self._now_s(), 60 / rate.per_minute
        owed_s = max((self._full_at_s.get((rate.what, who)) or now_s) - now_s, 0)
        wait_s = round(owed_s - (rate.burst - count) * cost_s, 6)
        if wait_s > 0:
            raise RateLimited(rate.what, math.ceil(wait_s))
        return now_s + owed_s + count * cost_s


def address_key(host: str) -> str:
    """One subscriber has a whole IPv6 /64, so that counts as one address."""
    if ":" not in host:
        return host[:64]
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host[:64]
    return str(address.ipv4_mapped or ipaddress.IPv6Address(int(address) >> 64 << 64))
