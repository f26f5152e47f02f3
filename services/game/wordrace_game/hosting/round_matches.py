"""A round's matches, one for each player. Their ids are derived, so each step can be redone."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable

from wordrace_shared.contracts.commands import Actor
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.events import Created, Scheduled
from wordrace_shared.contracts.ids import round_id
from wordrace_shared.contracts.tournament_events import RoundDrawn, RoundEntered
from wordrace_shared.runtime.recent import Recent
from wordrace_shared.tournaments.state import Tournament

from ..installation.secret import Secret
from ..match import rounds
from ..match.state import Match
from ..play.match_store import MatchStore

MAX_AT_ONCE = 16
MAX_ROUNDS_CACHED = 500

# A backup that was made just as a round started can lack some of its matches.
_LOST = ("match_damaged", "unknown_match")


async def few_at_a_time(
    keys: Iterable[str], work: Callable[[str], Awaitable[Match]]
) -> list[Match]:
    """The matches in the order given, less any that is lost, so that its round can go on.

    After any other failure no more are begun, and the first error is raised.
    """
    keys, done = list(keys), dict[str, Match]()
    waiting = keys[::-1]

    async def take_turns() -> None:
        try:
            while waiting:
                key = waiting.pop()
                try:
                    done[key] = await work(key)
                except Refusal as refusal:
                    if refusal.code not in _LOST:
                        raise
        finally:
            waiting.clear()

    await asyncio.gather(*(take_turns() for _ in range(min(MAX_AT_ONCE, len(keys)))))
    return [done[key] for key in keys if key in done]


class RoundMatches:
    def __init__(self, matches: MatchStore, secret: Secret) -> None:
        self._matches = matches
        self._secret = secret
        self._ids: Recent[str, dict[str, str]] = Recent(MAX_ROUNDS_CACHED)

    def ids(self, state: Tournament, draw: RoundDrawn) -> dict[str, str]:
        """By player."""
        if (ids := self._ids.get(draw.seed)) is None:
            of_round = ("round", state.id, draw.round, draw.attempt)
            ids = {p: round_id(self._secret.derived_id(*of_round, p)) for p in draw.players}
            self._ids.put(draw.seed, ids)
        return ids

    def latest_ids(self, state: Tournament) -> dict[str, str]:
        return self.ids(state, state.rounds[-1].draw) if state.rounds else {}

    async def make(self, state: Tournament, draw: RoundDrawn) -> None:
        plan, ids = state.created.rounds[draw.round - 1], self.ids(state, draw)
        created = Created(
            rules=draw.rules,
            words_hash=draw.words_hash,
            game=plan.game,
            mode="challenge",
            level=plan.level,
            pace="live",
            capacity=1,
            clock_s=plan.clock_s,
            seed=draw.seed,
            setup=draw.setup,
        )
        entered = RoundEntered(
            tournament_id=state.id,
            club_id=state.created.club_id,
            public=state.created.public,
            round=draw.round,
            first_move_by_ms=draw.first_move_by_ms,
        )
        scheduled = Scheduled(draw.starts_at_ms, draw.starts_at_ms + plan.clock_s * 1000)

        def make_one(player_id: str) -> Awaitable[Match]:
            actor = Actor(player_id, state.entrants[player_id].bot)
            return self._matches.make(
                ids[player_id], lambda d: rounds.create(d, created, entered, actor, scheduled)
            )

        await few_at_a_time(ids, make_one)

    async def cut(self, match_ids: Iterable[str], deadline_ms: int) -> list[Match]:
        """One that ends by then anyway is only brought up to date."""
        return await few_at_a_time(
            match_ids, lambda each: self._matches.change(each, lambda d: rounds.cut(d, deadline_ms))
        )

    async def close(self, match_ids: Iterable[str]) -> list[Match]:
        return await few_at_a_time(match_ids, lambda each: self._matches.change(each, rounds.close))
