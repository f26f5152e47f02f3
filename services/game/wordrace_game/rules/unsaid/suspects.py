"""Kinds of script. Each says which letters it would have dropped in the column that was chosen.

Their weights were fitted to simulated scripts. A poor weight lets a script through, but can't make
blind play more likely to be held, as long as no suspect reads a letter that is still to be dropped.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from string import ascii_uppercase

from .board import open_columns, to_columns
from .position import Position
from .prospects import Prospect, points_for

# How much to bet on each letter, in any unit. Each must be above 0.
Bets = Mapping[str, float]
# The column that a script takes on this board when it has no better idea.
Habit = Callable[[str], int]

_EXAMPLE_WORDS = "AND ARE ATE EAR EAT ERA NET NOT ONE SEA SET TEA TEN"


@dataclass(frozen=True)
class Choice:
    position: Position
    column: int
    prospects: Mapping[int, Prospect]


@dataclass(frozen=True)
class Suspect:
    # Its share of the whole stake.
    stake: float
    bets: Callable[[Choice, Iterable[str]], Bets]


def _first(board: str) -> int:
    return open_columns(board)[0]


def _last(board: str) -> int:
    return open_columns(board)[-1]


def _lowest(board: str) -> int:
    heights = [len(column) for column in to_columns(board)]
    return heights.index(min(heights))


HABITS: tuple[Habit, ...] = (_first, _last, _lowest)


def _by_habit(choice: Choice, habit: Habit | None, slips: float) -> float:
    """The chance of the chosen column. With no habit, any column is as likely."""
    at_random = 1 / len(choice.prospects)
    if habit is None:
        return at_random
    return slips * at_random + (1 - slips) * (habit(choice.position.board) == choice.column)


def _greedy(habit: Habit | None, choice: Choice, letters: Iterable[str]) -> Bets:
    """Makes a word whenever it can."""
    pull, usual = 100, _by_habit(choice, habit, 0.02)
    own = choice.prospects[choice.column].makers
    bets = dict.fromkeys(letters, usual)
    makers = [letter for prospect in choice.prospects.values() for letter in prospect.makers]
    for letter in makers:
        bets[letter] = (usual + pull * (letter in own)) / (1 + pull * makers.count(letter))
    return bets


def _builder(
    habit: Habit | None, word: float, setup: float, choice: Choice, letters: Iterable[str]
) -> Bets:
    """Is drawn to a word, and less to each short word that one more letter would make."""
    everywhere = dict.fromkeys(ascii_uppercase, 1.0)
    here = dict.fromkeys(ascii_uppercase, _by_habit(choice, habit, 0.3))
    for column, prospect in choice.prospects.items():
        for pulls in (everywhere, here) if column == choice.column else (everywhere,):
            for letter in prospect.makers:
                pulls[letter] += word
            for letter, count in (*prospect.across[0].items(), *prospect.down[0].items()):
                pulls[letter] += setup * count
    # It has seen the letter coming, so the word is more often there to be made.
    for letter in choice.prospects[choice.column].makers:
        here[letter] *= 2.5
    return {letter: here[letter] / everywhere[letter] for letter in letters}


def _planner(choice: Choice, letters: Iterable[str]) -> Bets:
    """Searches along the queue, and passes over short words to make long ones and chains."""
    prospect = choice.prospects[choice.column]
    bets = dict.fromkeys(ascii_uppercase, 1.0)
    for across, down, power in zip(prospect.across, prospect.down, (0.35, 0.95, 0.5), strict=True):
        for letter in across.keys() | down.keys():
            bets[letter] *= (1 + across.get(letter, 0) + down.get(letter, 0)) ** power
    for letter in prospect.makers.intersection(letters):
        if points := points_for(choice.position, choice.column, letter):
            bets[letter] = 15 if points < 250 else 115 if points < 500 else 350
    return bets


def _example_bot(choice: Choice, letters: Iterable[str]) -> Bets:
    """The first bot in docs/bots.md, which is the easiest script to come by."""
    columns, usual = to_columns(choice.position.board), _lowest(choice.position.board)
    picks: dict[str, tuple[int, int, int]] = {}
    for column in choice.prospects:
        for letter, merit in _example_merits(columns[column][:-3:-1]).items():
            pick = (-merit, len(columns[column]), column)
            picks[letter] = min(pick, picks.get(letter, pick))
    return {
        letter: 1.0 if choice.column == (picks[letter][2] if letter in picks else usual) else 0.005
        for letter in letters
    }


@cache
def _example_merits(top: str) -> dict[str, int]:
    """For a column whose top two tiles read like this: 2 for a word, and 1 for a word's ending."""
    merits = {word[1]: 1 for word in _EXAMPLE_WORDS.split() if word[2] == top[:1]}
    made = [word[0] for word in _EXAMPLE_WORDS.split() if word[1:] == top]
    return merits | {letter: 2 + merits.get(letter, 0) for letter in made}


# The stakes add up to 1. The largest goes on the scripts that score most.
SUSPECTS = (
    Suspect(0.40, _planner),
    Suspect(0.10, partial(_builder, None, 3, 0.2)),
    Suspect(0.08, partial(_builder, _lowest, 2, 0.03)),
    Suspect(0.30, partial(_greedy, None)),
    Suspect(0.08, partial(_greedy, _lowest)),
    Suspect(0.015, partial(_greedy, _first)),
    Suspect(0.015, partial(_greedy, _last)),
    Suspect(0.01, _example_bot),
)
