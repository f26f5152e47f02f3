"""What a match needs of a game. A new game is one more `Game`, and the match code stays as it is.

Positions are immutable. A game never sees `resign`, a wrong `n`, another game's move, or a move by
a seat that has finished.
"""

import datetime as dt
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, Generic, Protocol, TypeVar

import msgspec
from msgspec import Struct

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.events import StoredMove
from wordrace_shared.wire.matches import Mode
from wordrace_shared.wire.records import MissedMove

from .abilities import Advice, HouseBot, Preview, Prize, Race, Rehearsal, Scrutiny
from .daily_draws import as_seed, secret_number
from .moves import Move, Resign
from .work import Work, finish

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
        """It is a rated, a fair or an anytime challenge, or a round."""

    @property
    def in_round(self) -> bool:
        """Its one seat plays a round of a tournament, whose other players have the same letters."""

    @property
    def seats_open(self) -> bool:
        """Somebody may still take a seat."""

    @property
    def seed_out(self) -> bool:
        """Nothing is secret any more, though a seat that never started still shows no letter."""


class Game(ABC, Generic[P, Sight]):
    """Give `id`, `moves` and the four abstract methods. Override the rest only where you differ."""

    id: str
    moves: tuple[type[Move], ...]

    advice: Advice[P] | None = None
    prize: Prize[P] | None = None
    preview: Preview[P] | None = None
    house_bot: HouseBot[P] | None = None
    race: Race[P] | None = None
    rehearsal: Rehearsal[P] | None = None
    scrutiny: Scrutiny[P] | None = None

    @abstractmethod
    def start(self, terms: Terms) -> P: ...

    @abstractmethod
    def apply(self, position: P, move: Move) -> P:
        """Make the move, or raise `Refusal`."""

    @abstractmethod
    def look(self, match: MatchFacts[P], viewer: int | None, seat: int) -> tuple[P, Sight]:
        """Which position of `seat` the viewer is shown, and how much of it. Runs on every move."""

    @abstractmethod
    def render(self, position: P, sight: Sight) -> Fields:
        """`score`, `hidden` and all the seat fields that the catalog lists for this game.

        It may also give `moves`, where the true count would tell too much. The caller adds to it.
        """

    def offers(self, mode: str, level: str) -> bool:
        """Whether this version has it. Override this if a later version adds a mode or a level."""
        return True

    def daily_seed(self, secret: bytes, level: str, day: dt.date) -> str:
        return as_seed(secret_number(secret, f"{self.id}:seed:{level}:{day.isoformat()}"))

    def notices(self, secret: bytes, day: dt.date) -> dict[str, str]:
        """What everyone is shown on that day."""
        return {}

    def set_up(self, mode: Mode, seed: str, notices: dict[str, str]) -> Work[Fields]:
        """What is worked out once, as a match is made, and stored as `Terms.setup`.

        If that takes time, yield first. What never yields doesn't wait its turn in the share.
        """
        yield from ()
        return {}

    def check_setup(self, terms: Terms) -> str | None:
        """Why a record's `setup`, which may hold anything, can't be this seed's, if it can't."""
        drawn = finish(self.set_up(terms.mode, terms.seed, {}))
        for key, value in drawn.items():
            # 36.0 and true compare equal to whole numbers, so the type must agree too.
            given = terms.setup.get(key)
            if given != value or type(given) is not type(value):
                return f"the setup's {key} is not what the seed gives"
        return None if len(terms.setup) == len(drawn) else "the setup has an unknown field"

    def match_fields(self, match: MatchFacts[P], viewer: int | None) -> Fields:
        """This game's fields of `Match`. An ordinary move must not change them."""
        return {}

    def witness(self, before: P, after: P) -> Fields:
        """What a record notes beside a move, so that a changed move can be named. Plain JSON."""
        return {}

    def has_played(self, position: P) -> bool:
        """Override this if a seat has a score before it has made any move that could earn one."""
        return True

    def why_not_a_word(self, word: str) -> str | None:
        """For a look-up of letters from A to Z. None if the word counts."""
        return "This game has no words."

    def tags(self, position: P) -> tuple[str, ...]:
        """Feats to count in the player's statistics."""
        return ()

    def missed(self, before: P, after: P, end: P) -> Work[MissedMove | None]:
        """For a replay, a better move than the one made, unless the seat made up for it later."""
        yield from ()
        return None

    def best_move(self, history: Sequence[P]) -> tuple[int, int]:
        """The `n` of the move to show again after a round, and its points. There has been one."""
        gains = [(after.score or 0) - (before.score or 0) for before, after in pairwise(history)]
        return gains.index(max(gains)), max(gains)

    def tables(self) -> Fields:
        """The rules' numbers, for the rules page."""
        return {}

    @cached_property
    def moves_by_tag(self) -> dict[str, type[Move]]:
        kinds: tuple[type[Move], ...] = (*self.moves, Resign)
        return {str(kind.__struct_config__.tag): kind for kind in kinds}

    def read_move(self, stored: StoredMove) -> Move | None:
        """None if it is not one of this game's."""
        kind = self.moves_by_tag.get(str(stored.get("type")))
        try:
            return msgspec.convert(stored, kind) if kind else None
        except msgspec.ValidationError as error:
            raise Refusal(400, "bad_request", f"The move is not valid: {error}.") from None

    def require_move(self, stored: StoredMove) -> Move:
        move = self.read_move(stored)
        if move is None:
            *others, last = self.moves_by_tag
            detail = f"This game's moves are {', '.join(others)} and {last}."
            raise Refusal(400, "wrong_game", detail)
        return move
