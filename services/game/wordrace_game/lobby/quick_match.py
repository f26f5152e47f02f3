"""Pairs players by rating.

The waiting list is only in memory. Gateways keep reporting who is waiting, so a worker that takes
over has it again within seconds. Two stored things keep pairing safe, even if two workers do it at
once:

- A match's own guarded append fills each seat once.
- Each player has a pointer to their one rated match. It is moved before they are seated, and only
  off a match that they can't play in. It also notes when their request was issued, so an earlier
  request that turns up late can't put them back on the list.
"""

import asyncio
import contextlib
from collections import defaultdict

from msgspec import UNSET
from msgspec.structs import replace

from wordrace_shared.contracts.commands import Presence, Seek
from wordrace_shared.contracts.errors import NoReply, Refusal, busy
from wordrace_shared.contracts.games import check_game
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.contracts.lobby_events import Arranged
from wordrace_shared.nats.bus import Bus
from wordrace_shared.runtime.clock import Clock, system_clock
from wordrace_shared.runtime.recent import Recent
from wordrace_shared.wire.matches import CancelReason, NewMatch

from ..aggregate import Draft
from ..installation.secret import Secret
from ..match import decide, lobby
from ..match.decide import MatchDraft
from ..match.state import Match
from ..play.match_store import MatchStore
from ..share import current_origin
from ..store.expiry import Expired, Expiry, current_expiry
from .meetings import Meetings
from .new_matches import NewMatches
from .seek_pointers import Pointer, Seeker, pointer_repository
from .waiting_list import MAX_TICKETS, Pool, Ticket, WaitingList, pool_of

# No request takes longer than this. A pointer that is older, and has no seat behind it, belongs to
# one that failed.
IN_FLIGHT_MS = 30_000
# A player who is left between two matches asks again after 5 seconds.
REQUEUE_MS = 4_000
MAX_RIVALS_TRIED = 50
WIDEN_S = 0.5
ORIGIN = "quick match"


def _lead_ms(issued_at_ms: int, rival_issued_at_ms: int) -> int | None:
    """How much later one command was issued than another, or None if that can't be told."""
    lead_ms = issued_at_ms - rival_issued_at_ms
    # Beyond that, the earlier one would have expired, so a clock must have been set back.
    return lead_ms if issued_at_ms and rival_issued_at_ms and lead_ms > -IN_FLIGHT_MS else None


class QuickMatch:
    def __init__(
        self,
        bus: Bus,
        matches: MatchStore,
        new_matches: NewMatches,
        meetings: Meetings,
        secret: Secret,
        clock: Clock,
    ) -> None:
        self._pointers = pointer_repository(bus, clock)
        self._matches = matches
        self._new_matches = new_matches
        self._meetings = meetings
        self._secret = secret
        self._clock = clock
        self._locks: defaultdict[Pool, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._last_presence: Recent[str, Presence] = Recent(2 * MAX_TICKETS)
        self.waiting = WaitingList(clock)

    async def seek(self, seek: Seek) -> Match:
        level = check_game(seek.game, "challenge", seek.level)
        await self._new_matches.rulebook_for_race(seek.game, level)
        apart = frozenset(seek.apart) or UNSET
        seeker = Seeker(seek.actor, seek.game, level, seek.skill, seek.issued_at_ms, apart)
        # Everyone waits for the lock, so its holder's deal mustn't wait behind their network's.
        current_origin.set(ORIGIN)
        async with self._locks[pool_of(seeker)]:
            return await self._seat(seeker, None)

    async def presence(self, presence: Presence) -> None:
        match_id, last = presence.match_id, self._last_presence.get(presence.match_id)
        if last and (_lead_ms(presence.issued_at_ms, last.issued_at_ms) or 0) < 0:
            return
        self._last_presence.put(match_id, presence)
        if not presence.here:
            self.waiting.remove(match_id)
        elif match_id in self.waiting:
            self.waiting.renew(match_id)
        else:
            match = await self._matches.get(match_id)
            pointer = await self._pointers.find(self._key_of(match.seats[0].player_id))
            if self._last_presence.get(match_id) is presence:
                self.waiting.note(match, pointer.seeker if pointer else None)

    async def dismiss(self, player_id: str) -> None:
        """Call off the match in which this player waits, if any. Any worker can do it."""
        if pointer := await self._pointers.find(self._key_of(player_id)):
            with contextlib.suppress(Refusal):
                await self._withdraw(pointer.match_id, player_id, "withdrawn")

    async def run(self) -> None:
        """Pair those who were too far apart when they came."""
        while True:
            await asyncio.sleep(WIDEN_S)
            for pool in self.waiting.pools():
                with contextlib.suppress(NoReply, Refusal, Expired):
                    await self._widen(pool)

    async def _widen(self, pool: Pool) -> None:
        async with self._locks[pool]:
            for older, newer in self.waiting.pairs_in_range(pool):
                # Nobody sent a command, but this must no more act late than one that was sent.
                current_expiry.set(Expiry(system_clock() + REQUEUE_MS))
                if await self._still_waits(older) and await self._still_waits(newer):
                    await self._requeue(newer, older)

    async def _requeue(self, mover: Ticket, host: Ticket) -> None:
        pointer = await self._pointers.find(self._key_of(mover.actor.id))
        if pointer is None or pointer.match_id != mover.match_id:
            return
        left = await self._withdraw(mover.match_id, mover.actor.id, "requeued")
        if left.cancel_reason == "requeued":
            new = await self._seat(pointer.seeker, host)
            await self._matches.change(left.id, lambda draft: decide.continue_in(draft, new.id))

    async def _still_waits(self, ticket: Ticket) -> bool:
        try:
            waits = (await self._matches.get(ticket.match_id)).status == "waiting"
        except Refusal:
            waits = False
        if not waits:
            self.waiting.remove(ticket.match_id)
        return ticket.match_id in self.waiting

    def _key_of(self, player_id: str) -> str:
        return f"seek{self._secret.derived_id('seek', player_id)}"

    async def _seat(self, seeker: Seeker, rival: Ticket | None) -> Match:
        """Another player may take a rival's seat first, and then the next nearest is tried."""
        kept: Match | None = None

        async def keep_or_move(draft: Draft[Pointer | None, Pointer | None]) -> None:
            nonlocal kept
            kept = await self._match_to_keep(draft.before, seeker) if draft.before else None
            if kept and draft.before and seeker.issued_at_ms > draft.before.seeker.issued_at_ms:
                served = replace(
                    draft.before.seeker, issued_at_ms=seeker.issued_at_ms, apart=seeker.apart
                )
                draft.add(replace(draft.before, seeker=served))
            elif kept is None:
                chosen = rival or self.waiting.nearest(seeker)
                draft.add(Pointer(chosen.match_id if chosen else new_id(), seeker, draft.now_ms))

        for _ in range(MAX_RIVALS_TRIED):
            pointer = await self._pointers.run(self._key_of(seeker.actor.id), keep_or_move)
            assert pointer is not None
            match = self.waiting.note(kept or await self._sit(pointer), seeker)
            if match.seat_of(seeker.actor.id) is not None:
                return match
            rival = None
        raise busy()

    async def _match_to_keep(self, pointer: Pointer, seeker: Seeker) -> Match | None:
        """The match that the pointer names, if that is the answer to this request."""
        in_flight = self._clock() - pointer.at_ms < IN_FLIGHT_MS
        try:
            match = await (self._sit(pointer) if in_flight else self._matches.get(pointer.match_id))
        except Refusal as refusal:
            if refusal.code in ("unknown_match", "match_damaged"):
                return None
            raise
        number = match.seat_of(seeker.actor.id)
        if number is None:
            return None
        lead_ms = _lead_ms(seeker.issued_at_ms, pointer.seeker.issued_at_ms)
        if lead_ms is not None and lead_ms < 0:
            return match  # A later request has been served.
        if lead_ms == 0 and match.cancel_reason != "requeued":
            return match  # This one has.
        if match.status == "waiting" and pool_of(pointer.seeker) != pool_of(seeker):
            match = await self._withdraw(match.id, seeker.actor.id, "withdrawn")
        return None if match.seats[number].finished else match

    async def _sit(self, pointer: Pointer) -> Match:
        """Take the seat that the pointer promises, unless it has gone."""
        seeker = pointer.seeker

        async def decision(draft: MatchDraft) -> None:
            if draft.before is None:
                request = NewMatch(seeker.game, "challenge", seeker.level, listed=True)
                created = await self._new_matches.challenge(request, draft.now_ms)
                terms = Arranged(host=seeker.actor.id)
                opening = await self._new_matches.opening(replace(created, rated=True), terms)
                lobby.create(draft, opening, [seeker.actor], seeker.skill)
            elif draft.before.seats_open:
                draft.add(*await self._meetings.note(draft.before, seeker.actor.id))
                lobby.join(draft, seeker.actor, seeker.skill)

        return await self._matches.change(pointer.match_id, decision)

    async def _withdraw(self, match_id: str, player_id: str, reason: CancelReason) -> Match:
        def decision(draft: MatchDraft) -> None:
            if draft.state.status == "waiting":
                lobby.withdraw(draft, player_id, reason)

        return self.waiting.note(await self._matches.change(match_id, decision))
