"""What the clients were told. The checks believe this, and doubt the servers."""

from collections import defaultdict
from dataclasses import dataclass, field


@dataclass
class History:
    # By (match id, seat, n): the move that was acknowledged.
    acknowledged: dict = field(default_factory=dict)
    # By match id: the match as each viewer last held it, with that viewer's client.
    endings: dict = field(default_factory=lambda: defaultdict(list))
    # By player id: each span of time from asking for a quick match until its withdrawal.
    seeking: dict = field(default_factory=lambda: defaultdict(list))
    violations: list = field(default_factory=list)
    longest_wait_s: float = 0
