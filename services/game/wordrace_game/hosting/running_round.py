"""What a worker knows of a round while it runs. None of it is stored, and any of it may be late.

Late news is safe. A player's step only rises and a match never reopens, so the slowest player as
known here is never ahead of the true one, and boards in step with them give nothing away.
"""

import asyncio
from collections.abc import Iterable
from time import monotonic

from wordrace_shared.contracts.tournament_commands import (
    ATTENDANCE_PERIOD_S,
    Attendance,
    Live,
    MatchProgress,
)
from wordrace_shared.tournaments.points import counts
from wordrace_shared.tournaments.state import Tournament

from ..match import rounds
from ..match.state import Match
from ..play.match_store import MatchStore
from ..rules.game import Fields
from .round_matches import few_at_a_time

LEADERS_SHOWN = 6
# A match that hasn't been heard of for this long is read from the log, in case a report was lost.
SILENCE_S = 5.0
MAX_GATEWAYS = 100
_REPORT_LASTS_S = 2.5 * ATTENDANCE_PERIOD_S
_ROLL_CALL_S = 1.5 * ATTENDANCE_PERIOD_S


class RunningRound:
    def __init__(self, number: int, match_ids: dict[str, str], matches: MatchStore) -> None:
        self.number = number
        self.match_ids = match_ids
        self._matches = matches
        self._heard_at_s = dict.fromkeys(match_ids.values(), -SILENCE_S)
        self._progress: dict[str, MatchProgress] = {}
        # Summing a match up waits until it is needed, so that a move pays almost nothing here.
        self._unread: dict[str, Match] = {}
        self._reading = asyncio.Lock()
        self._attendance: dict[str, tuple[float, tuple[str, ...]]] = {}

    def see(self, match: Match) -> None:
        if match.id in self._heard_at_s:
            self._unread[match.id], self._heard_at_s[match.id] = match, monotonic()

    def hear(self, reports: Iterable[MatchProgress]) -> None:
        for report in reports:
            if report.match_id in self._heard_at_s:
                self._heard_at_s[report.match_id] = monotonic()
                self._keep(report)

    def _keep(self, report: MatchProgress) -> None:
        known = self._progress.get(report.match_id)
        if known is None or report.version > known.version:
            self._progress[report.match_id] = report

    @property
    def progress(self) -> dict[str, MatchProgress]:
        """By match. It has them all once `read_silent` has returned."""
        while self._unread:
            self._keep(rounds.progress(self._unread.popitem()[1]))
        return self._progress

    @property
    def all_over(self) -> bool:
        return sum(report.over for report in self.progress.values()) == len(self.match_ids)

    async def read_silent(self) -> None:
        async with self._reading:
            known, since_s = self.progress, monotonic() - SILENCE_S
            silent = [
                match_id
                for match_id, at_s in self._heard_at_s.items()
                if match_id not in known or (at_s < since_s and not known[match_id].over)
            ]
            found = await few_at_a_time(silent, self._matches.get)
            for match in found:
                self.see(match)
            for lost in set(silent) - {match.id for match in found}:
                self._forget(lost)

    def _forget(self, lost: str) -> None:
        self.match_ids = {player: each for player, each in self.match_ids.items() if each != lost}
        del self._heard_at_s[lost]
        self.progress.pop(lost, None)

    async def live(self, state: Tournament) -> Live:
        if len(self.progress) < len(self.match_ids):
            await self.read_silent()
        progress, played = dict(self.progress), state.rounds[self.number - 1]
        shown = {
            state.entrants[player_id].number or 0: progress[match_id]
            for player_id, match_id in self.match_ids.items()
            if counts(state, played, player_id)
        }
        standings = {entrant: report.live for entrant, report in shown.items()}
        return Live(self.number, standings, await self._stage(list(progress.values()), shown))

    async def _stage(
        self, everyone: list[MatchProgress], shown: dict[int, MatchProgress]
    ) -> Fields | None:
        playing = [report for report in everyone if not report.over]
        if not shown or not all(report.started for report in playing):
            return None
        step = min([each.step for each in playing] or [max(each.step for each in everyone)])
        leaders = sorted(shown, key=lambda entrant: -shown[entrant].live.get("live_score", 0))
        boards, table = [], {}
        for entrant in leaders[:LEADERS_SHOWN]:
            match = await self._at_least(shown[entrant], step)
            table = match.game.match_fields(match, None)
            if match.game.race is None:
                break
            fields = match.game.race.board(match.seats[0].history, step)
            boards.append({"entrant": entrant, "seat": {"seat": 0, **fields}})
        return {"step": step, "boards": boards, "table": table}

    async def _at_least(self, report: MatchProgress, step: int) -> Match:
        """The match, at a version that has reached the step if it ever will."""
        match = self._matches.cached(report.match_id)
        if match and match.seats[0].started:
            race = match.game.race
            reached = race is None or race.step(match.seats[0].position) >= step
            if reached or match.version >= report.version:
                return match
        return await self._matches.get(report.match_id)

    def attend(self, report: Attendance) -> None:
        self._attendance = self._current_attendance()
        if len(self._attendance) < MAX_GATEWAYS or report.gateway in self._attendance:
            self._attendance[report.gateway] = (monotonic(), report.player_ids)

    def _current_attendance(self) -> dict[str, tuple[float, tuple[str, ...]]]:
        since_s = monotonic() - _REPORT_LASTS_S
        return {gateway: said for gateway, said in self._attendance.items() if said[0] > since_s}

    async def absent(self, player_ids: Iterable[str]) -> list[str]:
        """Those with no socket open. Every gateway has time to report before anyone is named."""
        missing, until_s = list(player_ids), monotonic() + _ROLL_CALL_S
        while True:
            here = {each for _, said in self._current_attendance().values() for each in said}
            missing = [each for each in missing if each not in here]
            if not missing or monotonic() >= until_s:
                return missing
            await asyncio.sleep(ATTENDANCE_PERIOD_S / 10)
