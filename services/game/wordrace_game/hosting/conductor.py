"""Moves a tournament on: draws a round, makes its matches, collects them, schedules a repeat.

Each step changes several aggregates, and is recorded in the tournament only once the others are
done. So whichever worker looks at the tournament after a crash finds the same step due, and does
what is left of it. The tournament's reminder sees to it that one does look.
"""

import asyncio
import secrets
import weakref

from msgspec.structs import replace

from wordrace_shared.contracts import tournament_events as ev
from wordrace_shared.contracts.errors import busy
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.tournaments.state import Round, Tournament

from ..installation.secret import Secret
from ..lobby.new_matches import NewMatches
from ..match import rounds
from ..tournament import decide, schedule
from ..tournament.aggregate import TournamentDraft
from .agendas import Agendas
from .live_rounds import LiveRounds
from .round_matches import RoundMatches
from .tournament_store import TournamentStore, tournament_key

COUNTDOWN_MS = 5_000
# A round that can't be announced this long before its start is drawn again, with a longer
# countdown. So neither a crash nor a slow disk eats into its clock.
MIN_NOTICE_MS = 1_000
MAX_COUNTDOWN_MS = 30_000
# This many unplayed in a row end a private club's repeat.
MAX_UNPLAYED = 3
# A public club's waits far longer for strangers, but not for ever, since each one is stored.
MAX_UNPLAYED_IN_PUBLIC = 500
FORGIVEN_BY_PLAYING = 24
MAX_STEPS = 10


class Conductor:
    def __init__(
        self,
        tournaments: TournamentStore,
        agendas: Agendas,
        round_matches: RoundMatches,
        live: LiveRounds,
        new_matches: NewMatches,
        secret: Secret,
        clock: Clock,
    ) -> None:
        self._tournaments, self._agendas, self._round_matches = tournaments, agendas, round_matches
        self._live, self._new_matches, self._secret, self._clock = live, new_matches, secret, clock
        self._locks = weakref.WeakValueDictionary[str, asyncio.Lock]()

    def _lock(self, tournament_id: str) -> asyncio.Lock:
        """It only saves work. Two workers may take the same step at once."""
        return self._locks.setdefault(tournament_id, asyncio.Lock())

    async def advance(self, tournament_id: str) -> Tournament:
        """Takes every step that is due."""
        async with self._lock(tournament_id):
            for _ in range(MAX_STEPS):
                state = await self._tournaments.get(tournament_key(tournament_id))
                if not await self._step(state):
                    break
            return state

    async def start(self, tournament_id: str, number: int) -> Tournament:
        async def decision(draft: TournamentDraft) -> None:
            if decide.needs_draw(draft.state, number):
                if await self._must_give_way(draft.state):
                    raise decide.under_way()
                await self._draw(draft, decide.players_of_next_round(draft.state))

        state = await self._tournaments.change(tournament_key(tournament_id), decision)
        if len(state.rounds) < number:
            state = await self.advance(tournament_id)
        if len(state.rounds) >= number:
            return state
        if state.draw:
            raise busy()
        raise decide.tournament_over() if state.over else decide.under_way()

    async def stop_repeat(self, tournament_id: str) -> Tournament:
        async with self._lock(tournament_id):
            key = tournament_key(tournament_id)
            state = await self._tournaments.change(key, decide.stop_repeat)
            own = state.created
            for other in await self._agendas.open_tournaments(own.club_id):
                series = other.created.series
                if own.series and series and series.id == own.series.id:
                    later = (other.created.starts_at_ms or 0) > (own.starts_at_ms or 0)
                    order = decide.call_off if later and not other.rounds else decide.stop_repeat
                    await self._tournaments.change(tournament_key(other.id), order)
            return state

    async def _step(self, state: Tournament) -> bool:
        """Returns false if there was nothing to do."""
        start_ms = schedule.next_round_ms(state)
        if schedule.owes_next(state):
            await self._schedule_next(state)
        elif state.draw:
            await self._start_round(state, state.draw)
        elif state.running:
            return await self._collect(state, state.running)
        elif start_ms is not None and self._clock() >= start_ms:
            await self._tournaments.change(tournament_key(state.id), self._start_by_itself)
        else:
            return False
        return True

    async def _must_give_way(self, state: Tournament) -> bool:
        club_id = state.created.club_id
        return not state.rounds and await self._agendas.is_busy(club_id, besides=state.id)

    async def _start_by_itself(self, draft: TournamentDraft) -> None:
        start_ms = schedule.next_round_ms(draft.state)
        if start_ms is None or draft.now_ms < start_ms:
            return
        players = decide.players_of_next_round(draft.state)
        if await self._must_give_way(draft.state):
            draft.add(ev.TournamentEnded("skipped"))
        elif len(players) < decide.MIN_PLAYERS:
            draft.add(ev.TournamentEnded("too_few_players"))
        else:
            await self._draw(draft, players)

    async def _draw(self, draft: TournamentDraft, players: tuple[str, ...]) -> None:
        state, seed = draft.state, secrets.token_hex(32)
        plan, attempt = state.created.rounds[len(state.rounds)], state.attempts + 1
        rulebook = await self._new_matches.rulebook_for_race(plan.game, plan.level)
        game = rulebook.games[plan.game]
        starts_at_ms = draft.now_ms + min(attempt * COUNTDOWN_MS, MAX_COUNTDOWN_MS)
        first_move_by_ms = None
        if game.race and game.race.first_move_s < plan.clock_s:
            first_move_by_ms = starts_at_ms + game.race.first_move_s * 1000
        draw = ev.RoundDrawn(
            round=len(state.rounds) + 1,
            attempt=attempt,
            rules=rulebook.version,
            words_hash=rulebook.words_hash,
            seed=seed,
            setup=await self._new_matches.deals.for_round(rulebook, plan.game, seed),
            players=players,
            starts_at_ms=starts_at_ms,
            first_move_by_ms=first_move_by_ms,
        )
        draft.add(draw)

    async def _start_round(self, state: Tournament, draw: ev.RoundDrawn) -> None:
        has_turn = bool(state.rounds) or await self._agendas.take_turn(state)
        last_ms = draw.starts_at_ms - MIN_NOTICE_MS
        made = has_turn and self._clock() < last_ms
        if made:
            await self._round_matches.make(state, draw)

        async def decision(draft: TournamentDraft) -> None:
            if draft.state.draw != draw:
                return
            if not has_turn:
                draft.add(ev.DrawDropped())
            elif made and draft.now_ms < last_ms:
                draft.add(ev.RoundStarted(draw.round))
            else:
                # Some may have come or gone since. But a start that was allowed goes ahead.
                players = decide.players_of_next_round(draft.state)
                enough = len(players) >= decide.MIN_PLAYERS
                await self._draw(draft, players if enough else draw.players)

        await self._tournaments.change(tournament_key(state.id), decision)

    async def _collect(self, state: Tournament, played: Round) -> bool:
        """No match shows its seed until all are over, and the round ends once they all show it."""
        running = self._live.follow(state)
        if self._clock() < played.deadline_ms and not running.all_over:
            return False
        match_ids = running.match_ids.values()
        matches = await self._round_matches.cut(match_ids, played.deadline_ms)
        if not all(match.over for match in matches):
            return False
        idle = [match.seats[0].player_id for match in matches if not match.seats[0].moves]
        absent = await running.absent(idle)
        closed = await self._round_matches.close(match_ids)
        scores = list(filter(None, map(rounds.score, closed)))
        await self._tournaments.change(
            tournament_key(state.id), lambda d: decide.end_round(d, running.number, scores, absent)
        )
        return True

    async def _schedule_next(self, state: Tournament) -> None:
        key, created, series = tournament_key(state.id), state.created, state.series
        assert series is not None and created.starts_at_ms is not None
        unplayed = max(0, series.unplayed + (-FORGIVEN_BY_PLAYING if state.rounds else 1))
        if unplayed >= (MAX_UNPLAYED_IN_PUBLIC if created.public else MAX_UNPLAYED):
            await self._tournaments.change(key, decide.stop_repeat)
            return
        next_id = self._secret.derived_id("repeat", state.id)
        after_ms = max(self._clock(), created.starts_at_ms)
        following = replace(
            created,
            tournament_id=next_id,
            starts_at_ms=schedule.next_start_ms(series, created.time_zone, after_ms),
            series=replace(series, unplayed=unplayed),
        )

        def create(draft: TournamentDraft) -> None:
            if draft.before is None:
                draft.add(following)

        def note(draft: TournamentDraft) -> None:
            if schedule.owes_next(draft.state):
                draft.add(ev.NextScheduled(next_id))

        await self._agendas.add(created.club_id, next_id, bounded=False)
        await self._tournaments.change(tournament_key(next_id), create)
        if (await self._tournaments.change(key, note)).next_id is None:
            # A host stopped the repeat meanwhile.
            await self._tournaments.change(tournament_key(next_id), decide.call_off)
