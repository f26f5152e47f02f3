"""One command on one aggregate: load, decide, append, and decide again after a conflict.

Every entry of every aggregate is stored by these steps. Each step calls the next, or leaves that to
the log's ack. Only a step that must wait for something else, such as a read, takes a task. So a
move on a cached match has none.
"""

import asyncio
import contextvars
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, Any, Generic

from wordrace_shared.contracts.errors import Conflict, NoReply, Refusal, busy
from wordrace_shared.contracts.events import DamagedEntry
from wordrace_shared.log.interface import Bookmark
from wordrace_shared.runtime.callbacks import Done

from .. import metrics
from ..aggregate import Draft, E, S
from .cache import Slot
from .expiry import current_expiry

if TYPE_CHECKING:
    from .repository import Repository

MAX_ATTEMPTS = 20
# A cluster refuses an append while the one that beat it is still in flight.
CONFLICT_PAUSE_S = 0.02

Decision = Callable[[Draft[S, E]], Awaitable[None] | None]


class Job(Generic[S, E]):
    """All its steps run in a copy of the context that it was made in."""

    __slots__ = (
        "_after",
        "_attempts",
        "_cancelled",
        "_checked",
        "_context",
        "_decided",
        "_decision",
        "_done",
        "_draft",
        "_key",
        "_new",
        "_now_ms",
        "_slot",
        "_store",
        "_waiting_for",
    )

    _draft: Draft[S, E]
    _after: S

    def __init__(
        self,
        store: "Repository[S, E]",
        key: str,
        slot: Slot[S],
        decision: Decision[S, E],
        done: Done[S | None],
        now_ms: int,
        new: bool,
    ) -> None:
        self._store, self._key, self._slot, self._decision = store, key, slot, decision
        self._done: Done[S | None] | None = done
        self._now_ms, self._new = now_ms, new
        self._context = contextvars.copy_context()
        self._attempts = 0
        self._waiting_for: asyncio.Future[Any] | None = None
        # `_checked` is set once the cache has been compared with the log.
        self._cancelled = self._checked = self._decided = False

    def start(self) -> None:
        if self._slot.users > 1:
            self._slot.waiting.append(self._take_turn)
        else:
            self._take_turn()

    def cancel(self) -> None:
        """An append that is on its way is seen through, and nothing else is begun."""
        self._cancelled = True
        if self._waiting_for:
            self._waiting_for.cancel()

    def _take_turn(self) -> None:
        self._context.run(self._step, self._begin, None)

    def _step(self, step: Callable[[Any], None], given: object) -> None:
        try:
            step(given)
        except Exception as error:
            if self._done is None:
                raise
            self._end(error)

    def _wait(self, work: Awaitable[Any], then: Callable[[Any], None]) -> None:
        """Take that step next, with the work's result."""

        def step(ended: asyncio.Future[Any]) -> None:
            self._waiting_for = None
            if ended.cancelled():
                raise NoReply(self._key)
            then(ended.result())

        self._waiting_for = asyncio.ensure_future(work)
        self._waiting_for.add_done_callback(partial(self._step, step), context=self._context)

    def _begin(self, _: None) -> None:
        if self._cancelled:
            raise NoReply(self._key)
        self._checked = self._slot.state is None
        if self._store.is_loaded(self._slot):
            self._decide(None)
        else:
            self._wait(self._store.load(self._key, self._slot, new=self._new), self._decide)

    def _decide(self, _: None) -> None:
        if self._cancelled or self._attempts == MAX_ATTEMPTS:
            raise busy()
        self._checked |= self._attempts > 0
        self._attempts += 1
        slot, aggregate = self._slot, self._store.aggregate
        # Workers' clocks differ a little, and an aggregate's time must never run backwards.
        self._now_ms = now_ms = max(self._now_ms, slot.at_ms)
        self._draft = draft = Draft(aggregate, self._key, slot.state, slot.bookmark.version, now_ms)
        try:
            aggregate.pass_time(draft)
        except Exception as error:
            raise DamagedEntry(f"it can't be brought up to date: {error!r}") from error
        # What fell due is an entry of its own, so that it stands if the command is refused.
        self._decided = not draft.events
        try:
            pending = self._decision(draft) if self._decided else None
        except Refusal as refusal:
            self._act(refusal)
        else:
            if pending is None:
                self._act(None)
            else:
                self._wait(_refusal_from(pending), self._act)

    def _act(self, refusal: Refusal | None) -> None:
        draft, store = self._draft, self._store
        if draft.events and not refusal:
            self._after = store.aggregate.at_version(draft.state, draft.version + 1)
            if (pending := store.before_append(draft, self._after)) is None:
                self._append(None)
            else:
                self._wait(pending, self._append)
        elif self._checked:
            self._end(refusal)
        else:
            self._wait(
                store.catch_up(self._key, self._slot),
                lambda behind: self._decide(None) if behind else self._end(refusal),
            )

    def _append(self, _: None) -> None:
        if self._cancelled:
            raise NoReply(self._key)
        if expiry := current_expiry.get():
            expiry.check()
        events, bookmark = self._draft.events, self._slot.bookmark
        self._store.log.append(self._key, events, self._now_ms, bookmark, self._answered)

    def _answered(self, outcome: Bookmark | Exception) -> None:
        self._context.run(self._step, self._appended, outcome)

    def _appended(self, outcome: Bookmark | Exception) -> None:
        if isinstance(outcome, Bookmark):
            slot = self._slot
            slot.state, slot.bookmark, slot.at_ms = self._after, outcome, self._now_ms
            slot.vouched = True
            self._store.appended(self._draft, self._after)
            if self._decided:
                self._end(None)
            else:
                self._decide(None)
        elif isinstance(outcome, Conflict):
            metrics.CONFLICTS.inc()
            self._wait(self._read_the_winner(), self._decide)
        else:
            self._end(outcome)

    async def _read_the_winner(self) -> None:
        if not await self._store.catch_up(self._key, self._slot):
            await asyncio.sleep(CONFLICT_PAUSE_S)

    def _end(self, error: Exception | None) -> None:
        slot, done, self._done = self._slot, self._done, None
        assert done is not None, "a job ends once"
        if slot.waiting:
            asyncio.get_running_loop().call_soon(slot.waiting.pop(0))
        outcome = slot.state if error is None else self._store.explain(self._key, slot, error)
        try:
            self._store.put_back(self._key, slot)
        except Exception as fault:
            outcome = fault
        done(outcome)


async def _refusal_from(decision: Awaitable[None]) -> Refusal | None:
    try:
        await decision
    except Refusal as refusal:
        return refusal
    return None
