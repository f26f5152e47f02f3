"""Telling a script from a person: at speed, only a script's columns depend on its letters."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate

from ..abilities import Scrutiny, Turn
from ..work import Work
from .board import open_columns
from .bots import STYLES
from .finder import SHORTEST
from .letters import chances_of_next
from .moves import Drop
from .position import IN_VIEW, Position
from .prospects import Prospects, points_for
from .search import best_plans
from .suspects import HABITS, SUSPECTS, Choice

THOUGHT_MS = 500
FEWEST_JUDGED = 10
MOST_JUDGED = 300
# Play that is blind to the letters reaches these odds in at most one game in this many.
ODDS_TO_HOLD = 100_000
# This share of the stake is spread over the drops, so that a poor start hides nothing.
_LATE_STAKE = 0.2
# A deep search makes few words and long ones, which gives few bets to win. So lower odds will do if
# the words of some run of drops have, between them, this many letters beyond the shortest word's.
ODDS_WITH_LONG_WORDS = 1_000
EXTRA_LETTERS = 10
RUN_OF_DROPS = 60
FEWEST_STRAYS = 3
_TURNS_BETWEEN_YIELDS = 2
_SEARCH = STYLES["master"]

Turns = Sequence[Turn[Position]]


def scrutiny_for(words: frozenset[str]) -> Scrutiny[Position]:
    return Scrutiny(
        choices=(Drop,),
        thought_ms=THOUGHT_MS,
        fewest_judged=FEWEST_JUDGED,
        most_judged=MOST_JUDGED,
        too_good=partial(_too_good, Prospects(words)),
        is_best=is_best,
    )


def _too_good(prospects: Prospects, turns: Turns) -> Work[bool]:
    if (yield from strays_only_to_score(turns)):
        return True
    odds = yield from odds_of_a_script(prospects, turns)
    long_words = extra_letters(turns) >= EXTRA_LETTERS
    return odds >= (ODDS_WITH_LONG_WORDS if long_words else ODDS_TO_HOLD)


def extra_letters(turns: Turns) -> int:
    """In the best run of drops. A fresh word counts 1 for each letter after its third."""
    made = (turn.after.said[len(turn.before.said) :] for turn in turns)
    totals = [0, *accumulate(sum(len(word) - SHORTEST for word in words) for words in made)]
    return max(total - totals[max(0, end - RUN_OF_DROPS)] for end, total in enumerate(totals))


def odds_of_a_script(prospects: Prospects, turns: Turns) -> Work[float]:
    """The highest odds that the drops reach against blind play. It stops at `ODDS_TO_HOLD`.

    Each suspect sees the board and the chosen column, and bets on which letter was dropped, at the
    odds that the bags give. If the column was chosen without the letter, the bet is fair however
    it was chosen, and by Ville's inequality a stake of 1 grows to N in at most one game in N.
    """
    purses = [suspect.stake * (1 - _LATE_STAKE) for suspect in SUSPECTS]
    highest = 0.0
    for count, turn in enumerate(_unaided(turns), 1):
        before, level = turn.before, turn.before.parameters.scoring.level
        assert isinstance(turn.move, Drop)
        chances = chances_of_next(level, before.letters[: before.used])
        choice = Choice(before, turn.move.column, prospects.of(before))
        for index, suspect in enumerate(SUSPECTS):
            bets = suspect.bets(choice, chances)
            fair = sum([chance * bets[letter] for letter, chance in chances.items()])
            purse = purses[index] + suspect.stake * _LATE_STAKE / MOST_JUDGED
            purses[index] = purse * bets[before.letters[before.used]] / fair
        highest = max(highest, sum(purses))
        if highest >= ODDS_TO_HOLD:
            break
        if count % _TURNS_BETWEEN_YIELDS == 0:
            yield
    return highest


def _unaided(turns: Turns) -> Iterator[Turn[Position]]:
    """The drops of letters that were new: not from the slot, nor among those that a hint read."""
    hints, read = turns[0].before.parameters.hints if turns else 0, 0
    for turn in turns:
        before = turn.before
        if before.hints < hints:
            hints, read = before.hints, before.used + IN_VIEW
        if read <= before.used < turn.after.used:
            yield turn


def strays_only_to_score(turns: Turns) -> Work[bool]:
    """The drops keep to one habit, but leave it whenever that scores, and only then.

    Filling one column at a time meets most words anyway, so the odds miss such a script.
    """
    turns = [turn for turn in turns if turn.before.hint is None]
    for habit in HABITS:
        strays = 0
        for count, turn in enumerate(turns, 1):
            assert isinstance(turn.move, Drop)
            strayed = turn.move.column != habit(turn.before.board)
            if turn.after.score > turn.before.score:
                strays += strayed
            elif strayed or _could_score(turn):
                break
            if count % (8 * _TURNS_BETWEEN_YIELDS) == 0:
                yield
        else:
            if strays >= FEWEST_STRAYS:
                return True
    return False


def _could_score(turn: Turn[Position]) -> bool:
    before, last = turn.before, turn.after.last
    assert last is not None
    letter = before.letters[last.place]
    return any(points_for(before, column, letter) for column in open_columns(before.board))


def is_best(turn: Turn[Position]) -> Work[bool | None]:
    """By the master house bot's search. A drop that was shown a hint is not the player's choice."""
    before, last = turn.before, turn.after.last
    columns = open_columns(before.board)
    if last is None or before.hint is not None or len(columns) < 2:
        return None
    in_view = before.in_view
    if last.place != before.used:
        in_view = before.letters[last.place] + in_view
    letters = in_view[: _SEARCH.letters_ahead]
    plans = yield from best_plans(before, letters, _SEARCH.width)
    best = {plan.column for plan in plans if plan.worth == plans[0].worth}
    if len(best) == len(columns):
        return None
    if last.column in best:
        return True
    # The beam may have let go of an equal plan that begins with this column.
    own = yield from best_plans(before, letters, _SEARCH.width, last.column)
    return own[0].worth >= plans[0].worth
