"""What a game may be able to do besides take moves. It declares each by setting its attribute."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from msgspec import Struct

from wordrace_shared.wire.matches import Strength

from .moves import Move
from .word_lists import WordLists
from .work import Work

P = TypeVar("P")


@dataclass(frozen=True)
class Advice(Generic[P]):
    """A move whose answer takes a search. The answer is stored, so a replay needn't search."""

    # The answer, or None for any other move and for one that will be refused.
    find: Callable[[P, Move], Work[int | None]]
    # Makes that move, in place of `Game.apply`.
    apply: Callable[[P, Move, int], P]


@dataclass(frozen=True)
class Prize(Generic[P]):
    """A bonus that a player can be paid once for each day and level, in a Daily or Endless game."""

    # Whether the move from one position to the other earns it.
    earned: Callable[[P, P], bool]
    # Makes that move again, paid for this day of the player's streak, in place of `Game.apply`.
    apply: Callable[[P, Move, int], P]


@dataclass(frozen=True)
class Preview(Generic[P]):
    """What a move would do, without making it. The catalog says how the question is asked."""

    selection_type: Any
    answer: Callable[[P, Any], Struct]


@dataclass(frozen=True)
class HouseBot(Generic[P]):
    # Takes the position, the move's number, a strength and a number for its luck. It gives the
    # move, chosen from what a player would see, and the milliseconds that it ponders.
    choose: Callable[[P, int, Strength, int], Work[tuple[Move, int]]]


@dataclass(frozen=True)
class Race(Generic[P]):
    """What a race may show live. Without it, all see only who has played and finished."""

    # How far along the letters that everyone shares this position is.
    step: Callable[[P], int]
    # How many of those steps it has still to take.
    left: Callable[[P], int]
    # From a seat's history, fields of a `Standing` that are of no use to any player.
    progress: Callable[[Sequence[P]], dict[str, Any]]
    # From a seat's history, its fields as they stood when it reached that step.
    board: Callable[[Sequence[P], int], dict[str, Any]]
    # Boards wait for the slowest player, so one who hasn't moved by then sits the round out.
    first_move_s: int


@dataclass(frozen=True)
class Turn(Generic[P]):
    before: P
    move: Move
    after: P


@dataclass(frozen=True)
class Scrutiny(Generic[P]):
    """Telling a script's play from a person's. Without it, no score of the game is ever held."""

    # The kinds of move that take thought, and the least time that a person needs for a good one.
    choices: tuple[type[Move], ...]
    thought_ms: int
    # With fewer quick choices than this, nothing is judged. Any beyond the most are left out.
    fewest_judged: int
    most_judged: int
    # Whether these quick choices, in the order that they were made, are too good to be luck.
    too_good: Callable[[Sequence[Turn[P]]], Work[bool]]
    # Whether a choice is as good as a search's best, or None if there was nothing to choose.
    is_best: Callable[[Turn[P]], Work[bool | None]]


@dataclass(frozen=True)
class Rehearsal(Generic[P]):
    """What `wordrace.sim` needs besides the moves themselves."""

    # From a match and the viewer's seat as the API shows them: its setup, and their position.
    resume: Callable[[Mapping[str, Any], Mapping[str, Any]], tuple[dict[str, Any], P]]
    # Takes a position and the next move's number. It gives every move that would be allowed, but
    # for hints, and for any that needs what a resumed position doesn't know.
    moves: Callable[[P, int], Iterable[Move]]
    # The words that count in this game.
    words: frozenset[str]
    lists: WordLists
    # Raises `Refusal` for a move that needs what a resumed position doesn't know.
    check_known: Callable[[P, Move], None] = lambda position, move: None
