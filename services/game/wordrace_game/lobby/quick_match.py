"""Pairs players by rating.

The queue is only in memory. Gateways keep reporting who is waiting, so a worker that takes over has
it again within seconds. Two stored things keep it safe even if two workers pair at once: a match's
own guard fills each seat once, and each player has a pointer to their one rated match, which is
moved by compare-and-set before they are seated, and only off a match that they can't play in.
"""

import asyncio
import contextlib
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from wordrace_shared.contracts import ratings, subjects
from wordrace_shared.contracts.commands import Actor, Seek
from wordrace_shared.contracts.errors import NoReply, Refusal, busy
from wordrace_shared.contracts.games import check_game
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.nats import streams
from wordrace_shared.nats.bus import Bus
from wordrace_shared.nats.rpc import encode
from wordrace_shared.nats.streams import Conflict
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.wire.matches import CancelReason, NewMatch

from ..daily.days import Days
from ..match import decide
from ..match.decide import Draft
from ..match.state import Match
from ..play.match_store import Matches
from .new_matches import challenge

FIRST_RANGE = 150
RANGE_PER_SECOND = 40
GONE_AFTER_MS = 15_000
# A pointer that is older than this and has no seat behind it belongs to a request that failed.
IN_FLIGHT_MS = 30_000
MAX_TICKETS = 10_000
MAX_ATTEMPTS = 50
WIDEN_S = 0.5

# Game, level, and whether it is for registered bots, who race only each other.
_Pool = tuple[str, str, bool]


@dataclass(slots=True)
class _Ticket:
    match_id: str
    seek: Seek
    rating: int
    since_ms: int
    heard_ms: int


class _Pointer(Struct):
    match_id: str
    seek: Seek
    at_ms: int


def _pointer_in(data: bytes) -> _Pointer | None:
    try:
        return msgspec.json.decode(data, type=_Pointer)
    except (ValueError, msgspec.DecodeError):
        return None


def in_range(gap: int, waited_ms: int) -> bool:
    return abs(gap) <= FIRST_RANGE + RANGE_PER_SECOND * waited_ms // 1000


def _pool_of(seek: Seek) -> _Pool:
    return seek.game, seek.level or "", seek.actor.bot


class QuickMatch:
    def __init__(self, bus: Bus, matches: Matches, days: Days, clock: Clock) -> None:
        self._bus = bus
        self._matches = matches
        self._days = days
        self._clock = clock
        self._tickets: dict[str, _Ticket] = {}
        self._locks: defaultdict[_Pool, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def seek(self, seek: Seek) -> Match:
        seek = replace(seek, level=check_game(seek.game, "challenge", seek.level))
        async with self._locks[_pool_of(seek)]:
            return await self._seat(seek, None)

    async def presence(self, match_id: str, *, here: bool) -> None:
        if not here:
            self._tickets.pop(match_id, None)
        elif ticket := self._tickets.get(match_id):
            ticket.heard_ms = self._clock()
        else:
            self._queue(await self._matches.get(match_id))

    async def dismiss(self, player_id: str) -> None:
        """Call off the match in which this player waits, if any. Any worker can do it."""
        stored = await streams.last(self._bus, subjects.STATE_STREAM, self._subject_of(player_id))
        if stored and (pointer := _pointer_in(stored.data)):
            with contextlib.suppress(Refusal):
                await self._withdraw(pointer.match_id, pointer.seek.actor, "withdrawn")

    async def run(self) -> None:
        """Pair those who were too far apart when they came."""
        while True:
            await asyncio.sleep(WIDEN_S)
            for pool in {_pool_of(ticket.seek) for ticket in self._tickets.values()}:
                with contextlib.suppress(NoReply, Refusal):
                    await self._widen(pool)

    async def _widen(self, pool: _Pool) -> None:
        async with self._locks[pool]:
            for pair in pairwise(sorted(self._waiting(pool), key=lambda ticket: ticket.rating)):
                older, newer = sorted(pair, key=lambda ticket: ticket.since_ms)
                near = in_range(older.rating - newer.rating, self._clock() - older.since_ms)
                if near and await self._still_waits(older) and await self._still_waits(newer):
                    await self._requeue(newer, older)

    async def _requeue(self, mover: _Ticket, host: _Ticket) -> None:
        left = await self._withdraw(mover.match_id, mover.seek.actor, "requeued")
        if left.cancel_reason == "requeued":
            new = await self._seat(mover.seek, host)
            await self._matches.change(left.id, lambda draft: decide.continue_in(draft, new.id))

    async def _still_waits(self, ticket: _Ticket) -> bool:
        try:
            waits = (await self._matches.get(ticket.match_id)).status == "waiting"
        except Refusal:
            waits = False
        if not waits:
            self._tickets.pop(ticket.match_id, None)
        return ticket.match_id in self._tickets

    def _subject_of(self, player_id: str) -> str:
        return subjects.state(f"seek{self._days.derived_id('seek', player_id)}")

    async def _seat(self, seek: Seek, rival: _Ticket | None) -> Match:
        subject = self._subject_of(seek.actor.id)
        for _ in range(MAX_ATTEMPTS):
            stored = await streams.last(self._bus, subjects.STATE_STREAM, subject)
            if stored and (kept := await self._resume(stored.data, seek)):
                return self._queue(kept)
            rival = rival or self._nearest(seek)
            pointer = _Pointer(rival.match_id if rival else new_id(), seek, self._clock())
            rival = None
            with contextlib.suppress(Conflict):
                after = stored.sequence if stored else 0
                await streams.append(self._bus, subject, encode(pointer), after)
                match = self._queue(await self._sit(pointer))
                if match.seat_of(seek.actor.id) is not None:
                    return match
        raise busy()

    async def _resume(self, data: bytes, seek: Seek) -> Match | None:
        """The match that the pointer names, if the player is to stay in it."""
        if (pointer := _pointer_in(data)) is None:
            return None
        in_flight = self._clock() - pointer.at_ms < IN_FLIGHT_MS
        try:
            match = await (self._sit(pointer) if in_flight else self._matches.get(pointer.match_id))
        except Refusal as refusal:
            if refusal.code in ("unknown_match", "match_damaged"):
                return None
            raise
        number = match.seat_of(seek.actor.id)
        if number is None:
            return None
        if match.status == "waiting" and _pool_of(pointer.seek) != _pool_of(seek):
            match = await self._withdraw(match.id, seek.actor, "withdrawn")
        return None if match.seats[number].finished else match

    async def _sit(self, pointer: _Pointer) -> Match:
        """Take the seat that the pointer promises, unless it has gone."""
        seek = pointer.seek

        async def decision(draft: Draft) -> None:
            if draft.before is None:
                request = NewMatch(seek.game, "challenge", seek.level, listed=True)
                created = replace(await challenge(request, draft.now_ms), rated=True)
                decide.create(draft, created, [seek.actor], seek.skill)
            elif draft.before.seats_open:
                decide.join(draft, seek.actor, seek.skill)

        return await self._matches.change(pointer.match_id, decision)

    async def _withdraw(self, match_id: str, actor: Actor, reason: CancelReason) -> Match:
        def decision(draft: Draft) -> None:
            if draft.match.status == "waiting":
                decide.withdraw(draft, actor.id, reason)

        return self._queue(await self._matches.change(match_id, decision))

    def _queue(self, match: Match) -> Match:
        """Give the match a ticket if it is waiting, and take its ticket away if not."""
        seat, created = match.seats[0], match.created
        if match.status != "waiting" or seat.skill is None:
            self._tickets.pop(match.id, None)
        elif len(self._tickets) < MAX_TICKETS:
            seek = Seek(Actor(seat.player_id, seat.bot), created.game, created.level, seat.skill)
            rating = ratings.shown(seat.skill).value
            ticket = _Ticket(match.id, seek, rating, match.created_at_ms, self._clock())
            self._tickets[match.id] = ticket
        return match

    def _waiting(self, pool: _Pool) -> list[_Ticket]:
        gone_ms = self._clock() - GONE_AFTER_MS
        self._tickets = {key: t for key, t in self._tickets.items() if t.heard_ms > gone_ms}
        return [ticket for ticket in self._tickets.values() if _pool_of(ticket.seek) == pool]

    def _nearest(self, seek: Seek) -> _Ticket | None:
        rating, now_ms = ratings.shown(seek.skill).value, self._clock()
        rivals = (
            ticket
            for ticket in self._waiting(_pool_of(seek))
            if ticket.seek.actor != seek.actor
            and in_range(ticket.rating - rating, now_ms - ticket.since_ms)
        )
        return min(rivals, key=lambda t: (abs(t.rating - rating), t.since_ms), default=None)
