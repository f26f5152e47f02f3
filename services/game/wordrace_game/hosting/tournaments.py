"""Puts the parts that run tournaments together, and answers the commands about them."""

import contextlib
from collections.abc import Callable
from typing import assert_never

from wordrace_shared.contracts import tournament_commands as cmd
from wordrace_shared.contracts.errors import NoReply, Refusal, unknown_match
from wordrace_shared.contracts.events import Event
from wordrace_shared.contracts.formats import not_switched_on
from wordrace_shared.contracts.tournament_events import TournamentCreated
from wordrace_shared.log.interface import Log
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.runtime.tasks import Tasks
from wordrace_shared.tournaments.state import Tournament

from ..deadlines.memory_timers import Timers
from ..deadlines.stored_reminders import Progress, Reminders
from ..installation.secret import Secret
from ..installation.switch import Switch
from ..lobby.new_matches import NewMatches
from ..match import rounds
from ..match.state import Match
from ..play.match_store import MatchStore
from ..rules.game import Fields
from ..store.job import Decision
from ..store.witness import Witness
from ..tournament import decide, plans, schedule, views
from ..tournament.aggregate import TournamentDraft
from .agendas import Agendas
from .conductor import Conductor
from .live_rounds import LiveRounds
from .round_matches import RoundMatches
from .tournament_store import TournamentStore, tournament_key


class Tournaments:
    def __init__(
        self,
        log: Log[Event],
        clock: Clock,
        matches: MatchStore,
        new_matches: NewMatches,
        secret: Secret,
        switch: Switch,
        reminders: Reminders,
        publish: Callable[[str, bytes], None],
        owns: Callable[[str], bool],
        witness: Witness | None = None,
    ) -> None:
        self._clock, self._matches, self._new_matches = clock, matches, new_matches
        self._switch, self._owns = switch, owns
        self.tasks = Tasks()
        self.store = store = TournamentStore(log, clock, reminders, publish, witness)
        self.agendas = Agendas(log, clock, TournamentStore(log, clock, reminders, publish, witness))
        self._round_matches = of_rounds = RoundMatches(matches, secret)
        self.live = LiveRounds(store, matches, of_rounds, clock, owns, publish, self.tasks)
        self.conductor = Conductor(
            store, self.agendas, of_rounds, self.live, new_matches, secret, clock
        )
        self.timers = Timers(self.progress, clock, self.tasks)
        self._advancing: set[str] = set()
        store.on_seen, self.live.on_all_over = self._watch, self._advance_soon

    async def progress(self, tournament_id: str) -> Progress | None:
        """For a timer or a reminder. Looking at a tournament is what sets its next step going."""
        state = await self.store.find(tournament_key(tournament_id))
        return Progress(state.version, schedule.due_ms(state)) if state else None

    def _watch(self, state: Tournament) -> None:
        """Only its owner moves it on, since gateways tell no other worker who is present."""
        if not self._owns(state.id):
            return
        due_ms = schedule.due_ms(state)
        self.timers.set(state.id, due_ms)
        if state.running:
            self.live.follow(state)
        if due_ms is not None and due_ms <= self._clock():
            self._advance_soon(state.id)

    def _advance_soon(self, tournament_id: str) -> None:
        async def advance() -> None:
            try:
                with contextlib.suppress(NoReply, Refusal):  # Its reminder will try again.
                    await self.conductor.advance(tournament_id)
            finally:
                self._advancing.discard(tournament_id)

        if tournament_id not in self._advancing:
            self._advancing.add(tournament_id)
            self.tasks.spawn(advance())

    async def answer(self, c: cmd.AnyTournamentCommand) -> object:
        """The reply, which encodes as the type that the command names."""
        match c:
            case cmd.ReportProgress() | cmd.Attendance():
                await self._take_report(c)
                return None
            case cmd.LookAtTournament():
                return await self._view(await self._get(c.tournament_id), c.player_id)
            case cmd.GetSharedView():
                state = await self._get(c.tournament_id)
                match_ids = self._round_matches.latest_ids(state)
                return {"tournament": await self._view(state, None), "match_ids": match_ids}
            case cmd.GetTournamentVersion():
                return (await self._get(c.tournament_id)).version
            case cmd.CreateTournament():
                return await self._view(await self.create(c), None)
            case cmd.Enter(actor=actor, order=order):
                state = await self._change(c.tournament_id, lambda d: decide.enter(d, actor, order))
                return await self._view(state, actor.id)
            case cmd.Leave(player_id=player):
                state = await self._change(c.tournament_id, lambda d: decide.leave(d, player))
                return await self._view(state, player)
            case cmd.Bar():
                await self._change(c.tournament_id, lambda d: decide.bar(d, c))
                return None
            case cmd.StartRound():
                state = await self.conductor.start(c.tournament_id, c.round)
                return await self._view(state, c.player_id)
            case cmd.CutRound():
                return await self._view(await self._cut(c.tournament_id, c.round), c.player_id)
            case cmd.EndTournament():
                await self._change(c.tournament_id, decide.end)
                return await self._view(await self.conductor.advance(c.tournament_id), c.player_id)
            case cmd.StopRepeat():
                state = await self.conductor.stop_repeat(c.tournament_id)
                return await self._view(state, c.player_id)
            case cmd.GetRoundReport():
                return await self._report(await self._get(c.tournament_id), c.round)
            case cmd.GetRoundMatchIds():
                state = await self._get(c.tournament_id)
                draw = views.ended_round(state, c.round).draw
                return list(self._round_matches.ids(state, draw).values())
            case cmd.GetTournamentScope():
                created = (await self._get(c.tournament_id)).created
                return cmd.Scope(created.club_id, created.public, created.tournament_id)
            case cmd.GetRoundScope():
                return _scope_of(await self._matches.get(c.match_id))
            case cmd.GetAgenda():
                return await self.agendas.describe(c.club_id)
            case cmd.CloseAgenda():
                for state in await self.agendas.open_tournaments(c.club_id):
                    await self._change(state.id, decide.call_off)
                return None
            case _:
                assert_never(c)

    async def create(self, command: cmd.CreateTournament) -> Tournament:
        async def decision(draft: TournamentDraft) -> None:
            if draft.before is not None:
                return
            created = plans.planned(command, draft.now_ms)
            # The log would refuse it too, but only after its reminder had been stored.
            if (await self._switch.current()).events < TournamentCreated.since:
                raise not_switched_on()
            for plan in created.rounds:
                await self._new_matches.rulebook_for_race(plan.game, plan.level)
            draft.add(created)
            for actor in command.entrants:
                decide.enter(draft, actor, command.order)
            club_id, own_id = command.club_id, command.tournament_id
            if created.starts_at_ms is None and await self.agendas.is_busy(club_id, besides=own_id):
                raise decide.under_way()
            await self.agendas.add(club_id, own_id, bounded=True)

        return await self._change(command.tournament_id, decision)

    async def void(self, match: Match) -> None:
        """Call it before the match itself is voided, so that doing both again finishes the job."""
        if entered := match.round:
            player_id, number = match.seats[0].player_id, entered.round
            await self._change(
                entered.tournament_id, lambda draft: decide.void_score(draft, number, player_id)
            )

    async def _get(self, tournament_id: str) -> Tournament:
        return await self.store.get(tournament_key(tournament_id))

    async def _change(
        self, tournament_id: str, decision: Decision[Tournament, Event]
    ) -> Tournament:
        return await self.store.change(tournament_key(tournament_id), decision)

    async def _view(self, state: Tournament, player_id: str | None) -> Fields:
        live = await self.live.follow(state).live(state) if state.running else None
        return views.snapshot(state, live, player_id, self._round_matches.latest_ids(state))

    async def _take_report(self, report: cmd.ReportProgress | cmd.Attendance) -> None:
        if self.live.followed(report.tournament_id) is None:
            await self._get(report.tournament_id)
        if running := self.live.followed(report.tournament_id):
            if isinstance(report, cmd.Attendance):
                running.attend(report)
            else:
                running.hear(report.matches)

    async def _cut(self, tournament_id: str, number: int) -> Tournament:
        state = await self._change(tournament_id, lambda draft: decide.cut(draft, number))
        if played := state.running:
            match_ids = self._round_matches.latest_ids(state).values()
            await self._round_matches.cut(match_ids, played.deadline_ms)
        return state

    async def _report(self, state: Tournament, number: int) -> Fields:
        played = views.ended_round(state, number)
        match_ids, highlight = self._round_matches.ids(state, played.draw), None
        if best := views.best_of(state, played):
            match = await self._matches.get(match_ids[best.player_id])
            shown = rounds.around_move(match, best.best_move)
            highlight = {**views.who(state, best.player_id), "points": best.best_points, **shown}
        results = views.results(state, played, match_ids)
        return {"round": number, "results": results, "highlight": highlight}


def _scope_of(match: Match) -> cmd.Scope:
    if (entered := match.round) is None:
        raise unknown_match()
    player_id = match.seats[0].player_id
    return cmd.Scope(entered.club_id, entered.public, entered.tournament_id, player_id)
