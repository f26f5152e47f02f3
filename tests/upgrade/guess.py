"""A whole game in one file, which no service has heard of: two guesses at a secret digit.

A real game's halves live in `wire/` and in `rules/`.
"""

from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType

from wordrace_game.rules.abilities import Preview
from wordrace_game.rules.game import Game
from wordrace_game.rules.moves import Move
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.games import GameInfo, PreviewInfo
from wordrace_shared.wire.common_moves import BaseMove

# What the API knows of it.


class Guess(BaseMove, tag="guess", frozen=True):
    digit: Annotated[int, Meta(ge=0, le=9)]


class SeatFields(Struct, kw_only=True):
    guesses: list[int] | UnsetType = UNSET


class Tried(Struct):
    tried: bool


INFO = GameInfo(
    "Guess",
    levels=("only",),
    modes=("challenge", "daily"),
    moves=(Guess,),
    seat_fields=SeatFields,
    preview=PreviewInfo("digit", "one digit", int, Tried),
)

# Its rules.


class StoredGuess(Move, tag="guess", frozen=True):
    digit: int


class Position(Struct, frozen=True):
    target: int
    guesses: tuple[int, ...] = ()

    @property
    def score(self):
        return sum(10 - abs(guess - self.target) for guess in self.guesses)

    @property
    def finished(self):
        return len(self.guesses) == 2


class GuessGame(Game):
    id = "guess"
    moves = (StoredGuess,)
    preview = Preview(int, lambda position, digit: Tried(digit in position.guesses))

    def start(self, terms):
        return Position(int(terms.seed, 16) % 10)

    def apply(self, position, move):
        if move.digit in position.guesses:
            raise Refusal(409, "guess_repeated", "You have tried that digit.")
        return Position(position.target, (*position.guesses, move.digit))

    def look(self, match, viewer, seat):
        return match.seats[seat].position, viewer == seat or match.seed_out

    def render(self, position, face_up):
        if not face_up:
            return {"score": None, "hidden": True, "guesses": ()}
        return {"score": position.score, "hidden": False, "guesses": position.guesses}
