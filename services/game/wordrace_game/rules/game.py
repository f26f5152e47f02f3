"""What a match needs of a game. A new game is one more `Game`, and the match code stays as it is.

Positions are immutable. A game never sees `resign`, a wrong `n` or a move by a finished seat.
"""

import datetime as dt
from collections.abc import Generator, Hashable, Sequence
from typing import Any, Protocol, TypeVar

from msgspec import Struct

from wordrace_shared.wire.matches import Mode, Strength
from wordrace_shared.wire.moves import Move
from wordrace_shared.wire.records import MissedMove
from wordrace_shared.wire.suit_spell import Readout

ARCHIVE_START = dt.date(2026, 1, 1)

T = TypeVar("T")
# Long work yields about once a millisecond, so that its caller can serve other matches between.
Work = Generator[None, None, T]
Fields = dict[str, Any]


class Terms(Struct, frozen=True):
    """All that fixes a game, besides its moves. `setup` is plain JSON, and is kept in the log."""

    mode: Mode
    level: str
    seed: str
    setup: Fields
    # The player had been paid the day's prize when the game began.
    prize_paid: bool = False


class Position(Protocol):
    @property
    def score(self) -> int | None: ...

    @property
    def finished(self) -> bool: ...


P = TypeVar("P", bound=Position)
P_co = TypeVar("P_co", bound=Position, covariant=True)
Sight = TypeVar("Sight", bound=Hashable)


class SeatFacts(Protocol[P_co]):
    """A seat that is taken. It may have finished by resigning or by the clock."""

    @property
    def position(self) -> P_co: ...

    @property
    def history(self) -> Sequence[P_co]:
        """If the match is `in_step`, the first position and the one after each move."""

    @property
    def started(self) -> bool: ...

    @property
    def finished(self) -> bool: ...


class MatchFacts(Protocol[P_co]):
    """A match, as far as it decides who sees what."""

    @property
    def terms(self) -> Terms: ...

    @property
    def seats(self) -> Sequence[SeatFacts[P_co]]: ...

    @property
    def in_step(self) -> bool:
        """It is a rated or an anytime challenge."""

    @property
    def seats_open(self) -> bool:
        """Somebody may still take a seat."""

    @property
    def seed_out(self) -> bool:
        """Nothing is secret any more, though a seat that never started still shows no letter."""


class Game(Protocol[P, Sight]):
    def daily_seed(self, secret: bytes, level: str, day: dt.date) -> str: ...

    def notices(self, secret: bytes, day: dt.date) -> dict[str, str]:
        """What everyone is shown on that day."""

    def set_up(self, mode: Mode, seed: str, notices: dict[str, str]) -> Work[Fields]: ...

    def check_setup(self, terms: Terms) -> str | None:
        """Why a record's `setup`, which may hold anything, can't be this seed's, if it can't."""

    def start(self, terms: Terms) -> P: ...

    def advise(self, position: P, move: Move) -> Work[int | None]:
        """The answer to a hint that takes a search. None for any other move, or a refused one."""

    def apply(self, position: P, move: Move, advice: int | None, streak_day: int) -> P:
        """Make the move, or raise `Refusal`. A prize is paid only if `streak_day` is above 0."""

    def earns_prize(self, before: P, after: P) -> bool: ...

    def witness(self, before: P, after: P) -> Fields:
        """What a record notes beside a move, so that a changed move can be named. Plain JSON."""

    def tags(self, position: P) -> tuple[str, ...]:
        """Feats to count in the player's statistics."""

    def preview(self, position: P, cards: Sequence[int]) -> Readout: ...

    def look(self, match: MatchFacts[P], viewer: int | None, seat: int) -> tuple[P, Sight]:
        """Which position of `seat` the viewer is shown, and how much of it. Runs on every move."""

    def render(self, position: P, sight: Sight) -> Fields:
        """`score`, `hidden` and all of this game's `SeatFields`.

        It may also give `moves`, where the true count would tell too much.
        """

    def match_fields(self, match: MatchFacts[P], viewer: int | None) -> Fields:
        """This game's fields of `Match`. An ordinary move must not change them."""

    def bot_move(
        self, position: P, n: int, strength: Strength, luck: int
    ) -> Work[tuple[Move, int]]:
        """A house bot's move, from what a player sees, and the milliseconds that it ponders."""

    def missed(self, before: P, after: P) -> Work[MissedMove | None]:
        """The best move that scores more at once than the one that was made."""

    def tables(self) -> Fields:
        """The rules' numbers, for the rules page."""


def finish(work: Work[T]) -> T:
    """Do the work in one go."""
    while True:
        try:
            next(work)
        except StopIteration as stop:
            result: T = stop.value
            return result
