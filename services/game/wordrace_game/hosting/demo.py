"""Keeps a public tournament of the house bots going for `--demo`. Anyone may join it."""

import asyncio
import contextlib
from collections.abc import Callable

from wordrace_shared.contracts.commands import Actor
from wordrace_shared.contracts.dates import to_datetime
from wordrace_shared.contracts.errors import NoReply, Refusal
from wordrace_shared.contracts.games import GAMES, HOUSE_BOTS
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.contracts.tournament_commands import HOUSE_CLUB_ID, CreateTournament
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.wire.tournaments import NewRound, NewTournament

from .tournament_store import tournament_key
from .tournaments import Tournaments

FIRST_LOBBY_MS = 5_000
LOBBY_MS = 30_000
PODIUM_MS = 20_000
BREAK_S = 20
CLOCK_S = 150
ROUNDS = 3


async def run_house_tournaments(
    tournaments: Tournaments, clock: Clock, owns: Callable[[str], bool]
) -> None:
    while True:
        await asyncio.sleep(1)
        with contextlib.suppress(NoReply, Refusal):
            if owns(HOUSE_CLUB_ID):
                await _open_lobby_if_due(tournaments, clock)


async def _open_lobby_if_due(tournaments: Tournaments, clock: Clock) -> None:
    agenda = await tournaments.agendas.describe(HOUSE_CLUB_ID)
    if agenda.tournaments:
        return
    last_id = agenda.last_tournament_id
    last = await tournaments.store.get(tournament_key(last_id)) if last_id else None
    if last and clock() < last.since_ms + PODIUM_MS:
        return
    games = [game for game, info in GAMES.items() if info.house_bots]
    request = NewTournament(
        rounds=tuple(NewRound(games[n % len(games)], clock_s=CLOCK_S) for n in range(ROUNDS)),
        starts_at=to_datetime(clock() + (LOBBY_MS if last else FIRST_LOBBY_MS)),
        break_s=BREAK_S,
    )
    bots = tuple(Actor(player_id, bot=True) for player_id in HOUSE_BOTS)
    await tournaments.create(CreateTournament(new_id(), HOUSE_CLUB_ID, True, request, bots))
