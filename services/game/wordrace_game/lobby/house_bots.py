"""Plays the house bots' seats, and keeps a race of theirs going for `--demo`.

Nothing is stored but their moves, so any worker that comes to hold the match carries on.
"""

import asyncio
import itertools
import zlib
from collections.abc import Callable

from wordrace_shared.contracts.commands import Actor
from wordrace_shared.contracts.errors import NoReply, Refusal
from wordrace_shared.contracts.games import GAMES, HOUSE_BOT_IDS, HOUSE_BOTS
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.runtime.tasks import Tasks
from wordrace_shared.wire.matches import NewMatch

from ..match.due_times import STANDARD_CLOCK_S
from ..match.state import Match
from ..play.match_store import MatchStore
from ..play.moves import Moves
from ..rules.moves import as_stored
from ..share import Share, current_origin
from .bot_seats import BotSeats
from .new_matches import NewMatches

# `BotSeats` admits far fewer, but a worker may be left with the races of others.
MAX_PLAYING = 20_000
POLL_MS = 500
HURRIED_MS = 120
RETRY_S = 1
DEMO_KEY = "demorace"


class HouseBots:
    def __init__(
        self,
        matches: MatchStore,
        moves: Moves,
        share: Share,
        clock: Clock,
        owns: Callable[[str], bool],
    ) -> None:
        self._matches = matches
        self._moves = moves
        self._share = share
        self.seats = BotSeats(share)
        self._clock = clock
        self._owns = owns
        self._playing: set[tuple[str, int]] = set()
        self.tasks = Tasks()

    def watch(self, match: Match) -> None:
        for number, seat in enumerate(match.seats):
            if (
                seat.player_id in HOUSE_BOTS
                and seat.started
                and not seat.finished
                and (match.id, number) not in self._playing
                and len(self._playing) < MAX_PLAYING
            ):
                self._playing.add((match.id, number))
                self.tasks.spawn(self._take_seat(match, number))

    async def _take_seat(self, match: Match, number: int) -> None:
        try:
            with self.seats.playing(match) as origin:
                current_origin.set(origin)
                await self._play(match.id, number)
        finally:
            self._playing.discard((match.id, number))

    async def _play(self, match_id: str, number: int) -> None:
        while (match := self._matches.cached(match_id)) and not match.seats[number].finished:
            try:
                await self._move(match, number)
            except (NoReply, Refusal):
                await asyncio.sleep(RETRY_S)
                if self._clock() > (match.deadline_ms or 0):
                    return
            if not self._owns(match.round.tournament_id if match.round else match_id):
                return

    async def _move(self, match: Match, number: int) -> None:
        seat, bot = match.seats[number], match.game.house_bot
        assert bot is not None, "a house bot is seated only at a game that has one"
        # Its luck comes from the id, which is public, and never from the seed.
        luck = zlib.crc32(f"{match.id}:{number}".encode())
        thinking = bot.choose(seat.position, len(seat.moves), HOUSE_BOTS[seat.player_id], luck)
        move, ponder_ms = await self._share.run_promised(thinking)
        since_ms = seat.moves[-1].at_ms if seat.moves else seat.starts_at_ms or 0
        while latest := self._matches.cached(match.id):
            wait_ms = since_ms + (HURRIED_MS if _may_hurry(latest) else ponder_ms) - self._clock()
            if latest.over:
                return
            if wait_ms <= 0:
                await self._moves.make(match.id, seat.player_id, as_stored(move))
                return
            await asyncio.sleep(min(wait_ms, POLL_MS) / 1000)


def _may_hurry(match: Match) -> bool:
    """Everyone else is only waiting, and the bots would have finished on this clock anyway."""
    people = [seat for seat in match.seats if seat.player_id not in HOUSE_BOTS]
    roomy = (match.created.clock_s or 0) >= STANDARD_CLOCK_S
    return roomy and bool(people) and all(seat.finished for seat in people)


async def run_demo(
    new_matches: NewMatches, matches: MatchStore, owns: Callable[[str], bool]
) -> None:
    """Race two house bots, over and over, on each game and level in turn."""
    games = {game: info.levels for game, info in GAMES.items() if info.house_bots}
    boards = itertools.cycle([(game, level) for game in games for level in games[game]])
    host = Actor(HOUSE_BOT_IDS["master"], bot=True)
    match_id = None
    while True:
        await asyncio.sleep(1)
        try:
            if owns(DEMO_KEY) and (match_id is None or (await matches.get(match_id)).over):
                game, level = next(boards)
                request = NewMatch(game, "challenge", level, listed=True, bots=("adept",))
                match_id = (await new_matches.create(new_id(), host, request)).id
        except NoReply:
            continue
        except Refusal:
            match_id = None
