"""Judges the scores that came too quickly, after their moves have been answered.

Such a score is stored as `checking`, with a reminder. So if this worker dies or is too busy,
one is woken to judge it.
"""

import contextlib

import structlog

from wordrace_shared.contracts.errors import NoReply, Refusal
from wordrace_shared.runtime.tasks import Tasks
from wordrace_shared.wire.moderation import Evidence

from .. import metrics
from ..match import reviews
from ..match.conduct import must_hold
from ..match.evidence import evidence
from ..match.state import Match
from ..share import Share, current_origin
from .match_store import MatchStore

MAX_AT_ONCE = 100
EVIDENCE_COST_MS = 200

log = structlog.get_logger()


class Referee:
    def __init__(self, matches: MatchStore, share: Share) -> None:
        self._matches, self._share = matches, share
        self._judging: set[tuple[str, int]] = set()
        self.tasks = Tasks()

    def watch(self, match: Match) -> None:
        for number, seat in enumerate(match.seats):
            if (
                seat.review == "checking"
                and (match.id, number) not in self._judging
                and len(self._judging) < MAX_AT_ONCE
            ):
                self._judging.add((match.id, number))
                self.tasks.spawn(self._take_up(match, number, current_origin.get()))

    async def evidence(self, match: Match) -> Evidence:
        key = ("evidence", match.id, match.version)
        return await self._share.run(evidence(match), "replays", EVIDENCE_COST_MS, key)

    async def _take_up(self, match: Match, number: int, origin: str) -> None:
        current_origin.set(origin)
        try:
            with contextlib.suppress(NoReply, Refusal):
                while match.seats[number].review == "checking":
                    match = await self._judge(match, number)
        finally:
            self._judging.discard((match.id, number))

    async def _judge(self, match: Match, number: int) -> Match:
        seat = match.seats[number]
        hold = await self._share.run_promised(must_hold(match, seat))
        match = await self._matches.change(
            match.id, lambda draft: reviews.settle(draft, number, len(seat.moves), hold=hold)
        )
        if match.seats[number].review == "held":
            metrics.HELD.inc()
            log.info("score_held", match_id=match.id, player_id=seat.player_id)
        return match
