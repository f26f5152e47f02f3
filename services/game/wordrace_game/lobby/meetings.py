"""How often two players have met in rated races, on one game and level.

The log lists the few races of theirs that can matter: the one that first counted, the day's, and
the latest. Each race itself says whether it counted, so one that was called off or voided is free.
"""

from wordrace_shared.contracts.dates import day_of
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.events import DamagedEntry, Event
from wordrace_shared.contracts.review_events import MeetingsSet, MetBefore
from wordrace_shared.log.interface import Log
from wordrace_shared.runtime.clock import Clock

from ..aggregate import Draft, LastValue
from ..installation.secret import Secret
from ..match.due_times import COUNTDOWN_MS
from ..match.state import Match
from ..play.match_store import MatchStore
from ..store.keys import log_key
from ..store.repository import Repository

MAX_A_DAY = 2


class Meetings:
    def __init__(self, log: Log[Event], matches: MatchStore, secret: Secret, clock: Clock) -> None:
        self._stored = Repository(LastValue[Event](), log, clock)
        self._matches, self._secret = matches, secret

    async def note(self, match: Match, player_id: str) -> list[Event]:
        """What the match must store before this player takes its second seat."""
        pair, met = {match.seats[0].player_id, player_id}, MetBefore()
        if not match.rules.guarded_ratings or len(pair) < 2:
            return []

        async def decision(draft: Draft[Event, Event]) -> None:
            nonlocal met
            listed = draft.before.match_ids if isinstance(draft.before, MeetingsSet) else ()
            found = [await self._if_counted(each, pair) for each in listed if each != match.id]
            counted, day = list(filter(None, found)), day_of(draft.now_ms + COUNTDOWN_MS)
            first = [each.id for each in counted if not each.met.known]
            today = [each.id for each in counted if day_of(each.starts_at_ms or 0) == day]
            met = MetBefore(known=bool(first), spent=len(today) >= MAX_A_DAY)
            if not met.spent:
                draft.add(MeetingsSet(tuple(dict.fromkeys([*first, *today, match.id]))))

        name = self._secret.derived_id(
            "met", match.created.game, match.created.level, *sorted(pair)
        )
        try:
            await self._stored.run(log_key("met", name), decision)
        except DamagedEntry:
            met = MetBefore(known=True)  # Damage to the list must not keep them from racing.
        return [met] if met.known or met.spent else []

    async def _if_counted(self, match_id: str, pair: set[str]) -> Match | None:
        try:
            match = await self._matches.find(match_id)
        except Refusal as refusal:
            if refusal.code != "match_damaged":
                raise
            return None
        if not (match and match.outcome and {seat.player_id for seat in match.seats} == pair):
            return None
        change = match.outcome.results[0].skill_change
        return match if change and change.games else None
