"""Follows running rounds, and publishes each one's play a few times a second.

The worker that owns a tournament follows its round. Matches are spread over all the workers, so the
others send it their progress in batches.
"""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import Callable
from time import monotonic

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.errors import NoReply, Refusal
from wordrace_shared.contracts.tournament_commands import ReportProgress
from wordrace_shared.nats.rpc import encode
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.runtime.tasks import Tasks
from wordrace_shared.tournaments.state import Round, Tournament

from ..match import rounds
from ..match.state import Match
from ..play.match_store import MatchStore
from .round_matches import RoundMatches
from .running_round import RunningRound
from .tournament_store import TournamentStore, tournament_key

PUBLISH_S = 0.4
# Play that hasn't changed is published again this often, for a gateway that missed it.
REPEAT_S = 1.5
REPORT_S = 0.15
# Beyond this, a round still ends on its clock, and its viewers see its play only when they ask.
MAX_FOLLOWED = 5000


class LiveRounds:
    def __init__(
        self,
        tournaments: TournamentStore,
        matches: MatchStore,
        round_matches: RoundMatches,
        clock: Clock,
        owns: Callable[[str], bool],
        publish: Callable[[str, bytes], None],
        tasks: Tasks,
    ) -> None:
        self._tournaments, self._matches, self._round_matches = tournaments, matches, round_matches
        self._clock, self._owns, self._publish, self._tasks = clock, owns, publish, tasks
        self._followed: dict[str, RunningRound] = {}
        self._to_report: defaultdict[str, dict[str, Match]] = defaultdict(dict)
        # Told a tournament's id when every match of its round is over.
        self.on_all_over: Callable[[str], None] = lambda _: None

    def followed(self, tournament_id: str) -> RunningRound | None:
        return self._followed.get(tournament_id)

    def follow(self, state: Tournament) -> RunningRound:
        """The tournament's running round, which is followed from now on if it is ours."""
        running = self._followed.get(state.id)
        if running is None or running.number != len(state.rounds):
            # A slow command can come with an earlier round, which must not displace this one.
            newest = running is None or running.number < len(state.rounds)
            match_ids = self._round_matches.latest_ids(state)
            running = RunningRound(len(state.rounds), match_ids, self._matches)
            if newest and self._owns(state.id) and len(self._followed) < MAX_FOLLOWED:
                self._followed[state.id] = running
                self._tasks.spawn(self._keep_following(state.id, running))
        return running

    def see(self, match: Match) -> None:
        """Called after each command on any match."""
        if match.round and not match.seed_out:
            tournament_id = match.round.tournament_id
            if running := self._followed.get(tournament_id):
                running.see(match)
            else:
                self._to_report[tournament_id][match.id] = match

    async def keep_reporting(self, tell: Callable[[ReportProgress], None]) -> None:
        """A report that comes back to this worker has it take the round up."""
        while True:
            await asyncio.sleep(REPORT_S)
            batches, self._to_report = self._to_report, defaultdict(dict)
            for tournament_id, changed in batches.items():
                tell(ReportProgress(tournament_id, tuple(map(rounds.progress, changed.values()))))

    async def _keep_following(self, tournament_id: str, running: RunningRound) -> None:
        published, repeat_at_s = b"", 0.0
        try:
            while self._owns(tournament_id):
                state = self._tournaments.cached(tournament_key(tournament_id))
                if not (state and state.running and len(state.rounds) == running.number):
                    return
                with contextlib.suppress(NoReply, Refusal):
                    await running.read_silent()
                    await self._stop_clocks(state, state.running, running)
                    news = encode(await running.live(state))
                    if news != published or monotonic() >= repeat_at_s:
                        published, repeat_at_s = news, monotonic() + REPEAT_S
                        self._publish(subjects.tournament_view(tournament_id), news)
                    if running.all_over:
                        self.on_all_over(tournament_id)
                await asyncio.sleep(PUBLISH_S)
        finally:
            if self._followed.get(tournament_id) is running:
                del self._followed[tournament_id]

    async def _stop_clocks(self, state: Tournament, played: Round, running: RunningRound) -> None:
        """Passes on a cut, and ends the match of a player who has dropped out."""
        now_ms, progress, late, dropped = self._clock(), running.progress, [], []
        for player_id, match_id in running.match_ids.items():
            report = progress[match_id]
            if not report.over and not state.entrants[player_id].listed:
                dropped.append(match_id)
            elif not report.over and report.deadline_ms > played.deadline_ms:
                late.append(match_id)
        await self._round_matches.cut(late, played.deadline_ms)
        await self._round_matches.cut(dropped, max(now_ms, played.draw.starts_at_ms))
