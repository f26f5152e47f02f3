"""Asks the leaderboard service what it has seen of a key. Play never depends on its answer."""

import asyncio
from time import monotonic

import msgspec

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.errors import NoReply, Refusal
from wordrace_shared.nats.bus import Bus
from wordrace_shared.nats.rpc import decode_reply
from wordrace_shared.runtime.recent import Recent
from wordrace_shared.runtime.tasks import Tasks

TIMEOUT_S = 0.5
# A failure that takes longer than this is not waited for again.
SLOW_S = 0.1
RETRY_S = 1
# A new leader in a cluster can be behind the old one, but not for this long.
CLUSTER_LAG_S = 10
FORGET_LAG_S = 600
MAX_LAGGING_KEYS = 10_000


class LeaderboardWitness:
    def __init__(self, bus: Bus, tasks: Tasks, *, replicated: bool) -> None:
        self._bus = bus
        self._tasks = tasks
        self._replicated = replicated
        self._silent = False
        self._short_since_s: Recent[str, float] = Recent(MAX_LAGGING_KEYS)

    async def entries_seen(self, key: str) -> int | None:
        if self._silent:
            return None
        seen, slow = await self._ask(key)
        if slow and not self._silent:
            self._silent = True
            self._tasks.spawn(self._wait_until_prompt(key))
        return seen

    def is_lasting(self, key: str) -> bool:
        if not self._replicated:
            return True
        now_s, since_s = monotonic(), self._short_since_s.get(key)
        if since_s is None or now_s - since_s > FORGET_LAG_S:
            self._short_since_s.put(key, since_s := now_s)
        return now_s - since_s >= CLUSTER_LAG_S

    async def _ask(self, key: str) -> tuple[int | None, bool]:
        """The answer, and whether it was slow to fail."""
        asked_s = monotonic()
        try:
            reply = await self._bus.request(subjects.SEEN, key.encode(), TIMEOUT_S)
            return msgspec.json.decode(decode_reply(reply), type=int), False
        except (NoReply, Refusal):
            return None, monotonic() - asked_s > SLOW_S

    async def _wait_until_prompt(self, key: str) -> None:
        while (await self._ask(key))[1]:
            await asyncio.sleep(RETRY_S)
        self._silent = False
