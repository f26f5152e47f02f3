"""Counts the seats that house bots play on this worker, and refuses a race that is too many."""

import asyncio
import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.games import HOUSE_BOTS
from wordrace_shared.runtime.turns import Allowance

from .. import metrics
from ..match.state import Match
from ..share import Share, current_origin

# Their moves then come to about 350 a second.
MAX_BOT_SEATS = 900
# Longer than a countdown. By then the bots are playing, or the race was never stored.
PROMISE_S = 6


@dataclass(slots=True)
class _Race:
    origin: str
    seats: int
    holds: int = 0


def _bots_in(match: Match) -> int:
    return sum(seat.player_id in HOUSE_BOTS for seat in match.seats)


class BotSeats:
    def __init__(self, share: Share) -> None:
        self._share = share
        self._seats = Allowance(MAX_BOT_SEATS)
        self._races: dict[str, _Race] = {}
        metrics.BOT_SEATS.set_function(lambda: self._seats.total)

    def admit(self, match: Match) -> None:
        """Asked as a countdown is about to be stored, since lobbies could be saved up."""
        if match.in_round or match.id in self._races or not (bots := _bots_in(match)):
            return
        if bots > self._seats.room_for(current_origin.get()):
            self._share.note_refusal("bots")
            detail = "The house bots are all racing. Try again in a minute, or race a friend."
            raise Refusal(429, "bots_busy", detail)
        self._hold(match)
        asyncio.get_running_loop().call_later(PROMISE_S, self._let_go, match.id)

    @contextlib.contextmanager
    def playing(self, match: Match) -> Iterator[str]:
        """Gives the race's network. One that another worker admitted is counted all the same."""
        try:
            yield self._hold(match).origin
        finally:
            self._let_go(match.id)

    def _hold(self, match: Match) -> _Race:
        if (race := self._races.get(match.id)) is None:
            race = self._races[match.id] = _Race(current_origin.get(), _bots_in(match))
            self._seats.take(race.origin, race.seats)
        race.holds += 1
        return race

    def _let_go(self, match_id: str) -> None:
        race = self._races[match_id]
        race.holds -= 1
        if not race.holds:
            del self._races[match_id]
            self._seats.give_back(race.origin, race.seats)
