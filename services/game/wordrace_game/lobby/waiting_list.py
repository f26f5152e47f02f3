"""Who is waiting for a quick match, and whose ratings are near enough to race. It does no IO."""

from collections.abc import Iterator
from dataclasses import dataclass

from wordrace_shared.contracts import ratings
from wordrace_shared.contracts.commands import Actor
from wordrace_shared.runtime.clock import Clock

from ..match.state import Match
from .seek_pointers import Seeker

FIRST_RANGE = 150
RANGE_PER_SECOND = 40
GONE_AFTER_MS = 15_000
MAX_TICKETS = 10_000
# How far along the list a player's rival is sought, past those who are kept apart from them.
MAX_PASSED_OVER = 50

# Game, level, and whether it is for registered bots, who race only each other.
Pool = tuple[str, str, bool]


@dataclass(slots=True)
class Ticket:
    match_id: str
    actor: Actor
    pool: Pool
    rating: int
    since_ms: int
    heard_ms: int
    apart: frozenset[str]


def pool_of(seeker: Seeker) -> Pool:
    return seeker.game, seeker.level or "", seeker.actor.bot


def _may_meet(ticket: Ticket, actor: Actor, apart: frozenset[str]) -> bool:
    return ticket.actor != actor and actor.id not in ticket.apart and ticket.actor.id not in apart


def in_range(gap: int, waited_ms: int) -> bool:
    return abs(gap) <= FIRST_RANGE + RANGE_PER_SECOND * waited_ms // 1000


class WaitingList:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._tickets: dict[str, Ticket] = {}

    def __contains__(self, match_id: str) -> bool:
        return match_id in self._tickets

    def note(self, match: Match, seeker: Seeker | None = None) -> Match:
        """Give the match a ticket if it is waiting, and take its ticket away if not."""
        seat, created = match.seats[0], match.created
        apart = known.apart if (known := self._tickets.get(match.id)) else frozenset()
        if seeker and seeker.actor.id == seat.player_id:
            apart = seeker.apart or frozenset()
        if match.status != "waiting" or seat.skill is None:
            self.remove(match.id)
        elif match.id in self._tickets or len(self._tickets) < MAX_TICKETS:
            self._tickets[match.id] = Ticket(
                match_id=match.id,
                actor=Actor(seat.player_id, seat.bot),
                pool=(created.game, created.level, seat.bot),
                rating=ratings.shown(seat.skill).value,
                since_ms=match.created_at_ms,
                heard_ms=self._clock(),
                apart=apart,
            )
        return match

    def renew(self, match_id: str) -> None:
        self._tickets[match_id].heard_ms = self._clock()

    def remove(self, match_id: str) -> None:
        self._tickets.pop(match_id, None)

    def clear(self) -> None:
        self._tickets.clear()

    def pools(self) -> set[Pool]:
        return {ticket.pool for ticket in self._tickets.values()}

    def nearest(self, seeker: Seeker) -> Ticket | None:
        rating, now_ms = ratings.shown(seeker.skill).value, self._clock()
        rivals = (
            ticket
            for ticket in self._in_pool(pool_of(seeker))
            if _may_meet(ticket, seeker.actor, seeker.apart or frozenset())
            and in_range(ticket.rating - rating, now_ms - ticket.since_ms)
        )
        return min(rivals, key=lambda t: (abs(t.rating - rating), t.since_ms), default=None)

    def pairs_in_range(self, pool: Pool) -> Iterator[tuple[Ticket, Ticket]]:
        """Neighbours by rating, the one who has waited longer first. Pairs may overlap."""
        tickets = sorted(self._in_pool(pool), key=lambda ticket: ticket.rating)
        for index, lower in enumerate(tickets, 1):
            above = tickets[index : index + MAX_PASSED_OVER]
            higher = next((t for t in above if _may_meet(t, lower.actor, lower.apart)), None)
            if higher is None:
                continue
            older, newer = sorted((lower, higher), key=lambda ticket: ticket.since_ms)
            if in_range(older.rating - newer.rating, self._clock() - older.since_ms):
                yield older, newer

    def _in_pool(self, pool: Pool) -> list[Ticket]:
        gone_ms = self._clock() - GONE_AFTER_MS
        self._tickets = {key: t for key, t in self._tickets.items() if t.heard_ms > gone_ms}
        return [ticket for ticket in self._tickets.values() if ticket.pool == pool]
