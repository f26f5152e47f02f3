"""The one share of a worker that bots, deals, hints, replays and checks take turns in.

All of it runs in one task, a slice at a time, so a move waits for one slice however much is
queued. Networks take turns, and within one network short work goes ahead of long.
"""

import asyncio
import math
from collections.abc import Hashable
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic
from typing import Any

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.runtime.tasks import Tasks
from wordrace_shared.runtime.trouble_log import CrowdLog
from wordrace_shared.runtime.turns import Allowance, Turns

from . import metrics
from .rules.work import T, Work

# The most work that may be waiting, by its callers' estimates.
MAX_BACKLOG_MS = 4000
# No estimate counts for more, so the longest replay still gets in when little else is waiting.
MAX_COST_MS = 1000
# Estimates are wrong on a busy machine. Work that hasn't begun by now is refused after all, while
# its gateway is still waiting for an answer.
MAX_WAIT_S = 4
SLICE_S = 0.001
# What a caller then does with the result, such as storing it, counts against the share too.
AFTERMATH_S = 0.001
# For this long after a player's move, the share rests for as long as it works.
RACING_S = 1.0

# The network for which the command being served was sent. It is empty for the worker's own work.
current_origin: ContextVar[str] = ContextVar("current_origin", default="")
_serving_move: ContextVar[bool] = ContextVar("serving_move", default=False)

_NO_ROOM: Any = object()


@dataclass(slots=True)
class _Job:
    work: Work[Any]
    origin: str
    cost_ms: int
    rank: float
    key: Hashable
    done: asyncio.Future[Any]
    # For work that may be refused and has yet to begin.
    late_at_s: float = math.inf


class Share:
    def __init__(self) -> None:
        self._backlog = Allowance(MAX_BACKLOG_MS)
        self._turns: Turns[_Job] = Turns()
        self._by_key: dict[Hashable, _Job] = {}
        self._running = False
        self._moved_at_s = 0.0
        self._crowd_log = CrowdLog("work_refused")
        self.tasks = Tasks()
        metrics.BACKLOG.set_function(lambda: self._backlog.total / 1000)

    def note_move(self) -> None:
        """The command being served is a player's move."""
        self._moved_at_s = monotonic()
        _serving_move.set(True)

    def note_refusal(self, what: str) -> None:
        metrics.REFUSED.labels(what).inc()
        self._crowd_log.refused(what, origin=current_origin.get())

    async def run(self, work: Work[T], what: str, cost_ms: int, key: Hashable = None) -> T:
        """Refuses at once if there is no room. All who ask under one `key` meanwhile share a run.

        So a key starts with the kind of work, which no user's text can then pass for.

        Work needs room for twice its cost, so that the long never crowds out the short.
        """
        cost_ms, job = min(cost_ms, MAX_COST_MS), self._by_key.get(key)
        if job is None and 2 * cost_ms <= self._backlog.room_for(current_origin.get()):
            job = self._queue(work, cost_ms, key)
            job.late_at_s = monotonic() + MAX_WAIT_S
        result: T = await asyncio.shield(job.done) if job else _NO_ROOM
        if result is _NO_ROOM:
            self.note_refusal(what)
            detail = f"The server has too many {what} to make just now. Try again in a moment."
            raise Refusal(429, "rate_limited", detail)
        return result

    async def run_promised(self, work: Work[T]) -> T:
        """For work that can't be refused any more. Its caller bounds how much of it there is."""
        result: T = await asyncio.shield(self._queue(work, 0, None).done)
        return result

    async def wait_turn(self) -> None:
        """For a caller that does a slice of work itself, and holds a lock that a move may need."""
        if _serving_move.get():
            await asyncio.sleep(0)
        else:
            await asyncio.shield(self._queue((_ for _ in ()), 0, None, first=True).done)

    def _queue(self, work: Work[Any], cost_ms: int, key: Hashable, *, first: bool = False) -> _Job:
        done = asyncio.get_running_loop().create_future()
        rank = 0 if first else monotonic() + cost_ms / 500
        job = _Job(work, current_origin.get(), cost_ms, rank, key, done)
        self._backlog.take(job.origin, cost_ms)
        self._turns.put(job.origin, job, job.rank)
        if key is not None:
            self._by_key[key] = job
        if not self._running:
            self._running = True
            self.tasks.spawn(self._work())
        return job

    async def _work(self) -> None:
        try:
            while self._turns:
                job, began_s = self._turns.take(), monotonic()
                if late := began_s > job.late_at_s:
                    job.done.set_result(_NO_ROOM)
                job.late_at_s = math.inf
                finished = late or _advance(job, began_s + SLICE_S)
                if finished:
                    self._backlog.give_back(job.origin, job.cost_ms)
                    self._by_key.pop(job.key, None)
                else:
                    self._turns.put(job.origin, job, job.rank)
                now_s = monotonic()
                racing = now_s - self._moved_at_s < RACING_S
                await asyncio.sleep(
                    racing * (now_s - began_s) + (finished and not late) * AFTERMATH_S
                )
        finally:
            self._running = False


def _advance(job: _Job, until_s: float) -> bool:
    """Returns whether the job has ended."""
    try:
        next(job.work)
        while monotonic() < until_s:
            next(job.work)
    except StopIteration as stop:
        job.done.set_result(stop.value)
    except Exception as error:
        job.done.set_exception(error)
    return job.done.done()
