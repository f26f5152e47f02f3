"""What the clients were told. The checks believe this, and doubt the servers."""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass
class History:
    # By (match id, seat, n): the move that was acknowledged.
    acknowledged: dict = field(default_factory=dict)
    # By match id: the match as each viewer last held it, with that viewer's client.
    endings: dict = field(default_factory=lambda: defaultdict(list))
    # By player id: each span of time from asking for a quick match until its withdrawal.
    seeking: dict = field(default_factory=lambda: defaultdict(list))
    # By club id: its owner's client.
    clubs: dict = field(default_factory=dict)
    # By tournament id: each reply and snapshot that showed it.
    views: dict = field(default_factory=lambda: defaultdict(list))
    # By tournament id: what each of its sockets held last.
    last_frames: dict = field(default_factory=lambda: defaultdict(list))
    # Each (tournament id, round, commitment) that a host's start was answered with.
    starts: set = field(default_factory=set)
    # The ids of the players whom a host has removed from their club.
    removed: set = field(default_factory=set)
    # By seed: when a client first saw it, in milliseconds.
    seeds_seen: dict = field(default_factory=dict)
    violations: list = field(default_factory=list)
    longest_wait_s: float = 0
    # The services' time, in seconds.
    clock: Callable[[], float] = time.time

    def see_seed(self, seed):
        if seed:
            self.seeds_seen.setdefault(seed, self.clock() * 1000)

    def see_tournament(self, tournament):
        self.views[tournament.id].append(tournament)
        for each in tournament.rounds:
            self.see_seed(each.seed)
        return tournament
