"""Every limit that a client can meet. Each gateway counts for itself."""

import ipaddress
import math
import time
from collections.abc import Callable
from typing import NamedTuple

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.runtime.recent import Recent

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

# WORDRACE_RATE_LIMITS=off lifts these three and the rates.
MAX_OPEN_MATCHES = 50
MAX_SOCKETS_PER_ADDRESS = 400
MAX_SOCKETS_PER_PLAYER = 20

_MAX_BUCKETS = 200_000


class Rate(NamedTuple):
    what: str
    burst: int
    per_minute: int


# For each address, sized for a class of 40 behind one.
REQUESTS = Rate("requests", 3000, 24_000)
NEW_PLAYERS = Rate("new players", 120, 6)
SIGN_INS = Rate("sign-in attempts", 60, 12)
# For each player.
MOVES = Rate("moves", 120, 1200)
PREVIEWS = Rate("previews", 60, 600)
NEW_MATCHES = Rate("new matches", 30, 15)
ACCOUNT_CHANGES = Rate("account changes", 20, 4)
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

    def spend(self, rate: Rate, who: str | int) -> None:
        if not self.enabled:
            return
        now_s, cost_s, key = self._now_s(), 60 / rate.per_minute, (rate.what, who)
        owed_s = max((self._full_at_s.get(key) or now_s) - now_s, 0)
        wait_s = round(owed_s - (rate.burst - 1) * cost_s, 6)
        if wait_s > 0:
            raise RateLimited(rate.what, math.ceil(wait_s))
        self._full_at_s.put(key, now_s + owed_s + cost_s)


def address_key(host: str) -> str:
    """One subscriber has a whole IPv6 /64, so that counts as one address."""
    if ":" not in host:
        return host[:64]
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host[:64]
    return str(address.ipv4_mapped or ipaddress.IPv6Address(int(address) >> 64 << 64))
