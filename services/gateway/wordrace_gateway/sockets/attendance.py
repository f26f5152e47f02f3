"""Tells each running round who has a socket open here, so that it can leave out the absent."""

import asyncio
from collections import defaultdict

from wordrace_shared.contracts.tournament_commands import ATTENDANCE_PERIOD_S, Attendance
from wordrace_shared.nats.game_link import GameLink

from .match_room import MatchRoom
from .topics import Topics
from .tournament_room import TournamentRoom


async def keep_reporting(topics: Topics, game: GameLink, gateway_id: str) -> None:
    while True:
        await asyncio.sleep(ATTENDANCE_PERIOD_S)
        here: defaultdict[str, set[str]] = defaultdict(set)
        for room in topics.of_kind(TournamentRoom):
            if room.playing:
                here[room.tournament_id] |= room.entrants_here()
        for match in topics.of_kind(MatchRoom):
            if match.running_round_of:
                here[match.running_round_of] |= match.players_here()
        for tournament_id, player_ids in here.items():
            game.tell(Attendance(tournament_id, gateway_id, tuple(player_ids)))
