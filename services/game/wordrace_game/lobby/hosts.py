"""Notices that a lobby's host has gone for a minute, or that any of its players has gone for good.

When each host was last heard of is only in memory. A worker that takes a lobby over counts from
that moment, so a restart can make the minute longer, and never shorter.
"""

import contextlib
from functools import partial

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.events import Event
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.runtime.recent import Recent
from wordrace_shared.wire.matches import MAX_SEATS

from ..match import decide, lobby
from ..match.results import cannot_count
from ..match.state import Match
from ..play.match_store import MAX_OPEN_CACHED, MatchStore
from ..players.visibility import Visibility
from ..store.job import Decision

AWAY_AFTER_MS = 60_000


class Hosts:
    def __init__(self, matches: MatchStore, visibility: Visibility, clock: Clock) -> None:
        self._matches, self._visibility, self._clock = matches, visibility, clock
        self._heard_ms: Recent[tuple[str, str], int] = Recent(MAX_OPEN_CACHED)

    def note(self, match: Match, player_id: str | None = None) -> Match:
        """Start the minute if it hasn't started, or again if this player is the host."""
        key = (match.id, match.seating.host)
        if lobby.waits_for_host(match) and (
            player_id == match.seating.host or self._heard_ms.get(key) is None
        ):
            # A host who is already away stays so, until they are heard of.
            still_away = match.seating.host_away and player_id != match.seating.host
            self._heard_ms.put(key, self._clock() - AWAY_AFTER_MS * still_away)
        return match

    async def hear(self, match_id: str, player_id: str) -> None:
        self.note(self._matches.cached(match_id) or await self._matches.get(match_id), player_id)
        await self.current(match_id)

    async def current(self, match_id: str) -> Match:
        """The match, once its lobby shows who has gone."""
        match = self.note(await self._matches.get(match_id))
        # The match can still be read while the log is full, or the events not switched on.
        with contextlib.suppress(Refusal):
            for _ in range(MAX_SEATS):
                if not (lobby.is_inviting(match) and (decision := await self._due(match))):
                    break
                match = self.note(await self._matches.change(match_id, decision))
        return match

    async def _due(self, match: Match) -> Decision[Match, Event] | None:
        host = match.seating.host
        if cannot_count(match):
            return _end_if_hopeless
        for player_id in lobby.counted_on(match):
            if await self._visibility.is_hidden(player_id):
                return partial(lobby.lose_player, player_id=player_id)
        heard_ms = self._heard_ms.get((match.id, host))
        away = heard_ms is not None and self._clock() - heard_ms >= AWAY_AFTER_MS
        if lobby.waits_for_host(match) and away != match.seating.host_away:
            return partial(lobby.note_host, host=host, away=away)
        return None


def _end_if_hopeless(draft: decide.MatchDraft) -> None:
    """An earlier release left such a challenge open."""
    if cannot_count(draft.state):
        decide.end_if_done(draft, draft.now_ms)
