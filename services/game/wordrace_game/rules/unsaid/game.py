"""Unsaid, as a match sees it."""

import datetime as dt
from functools import partial

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.wire.matches import Mode, Strength
from wordrace_shared.wire.records import MissedMove

from ..abilities import Advice, HouseBot, Prize, Rehearsal
from ..daily_draws import pick_of_the_day
from ..dice import Dice
from ..game import Fields, Game, MatchFacts, Terms
from ..moves import Move
from ..word_lists import WordLists, why_unlisted
from ..work import Work
from . import bots, rehearsal, views
from . import position as positions
from .board import SIZE, to_columns
from .drop import Scoring
from .finder import SHORTEST, Finder
from .labels import describe
from .moves import Drop, Hint, Hold
from .position import Parameters, Position
from .race import RACE
from .rule_tables import Tables
from .scrutiny import scrutiny_for
from .search import HINT_WIDTH, best_column, missed_drop

_WORD = "word_of_the_day"


class Unsaid(Game[Position, views.Sight]):
    id = "unsaid"
    moves = (Drop, Hold, Hint)
    look = staticmethod(views.look)
    render = staticmethod(views.render)
    race = RACE

    def __init__(self, lists: WordLists, tables: Tables) -> None:
        self._valid, self._daily_words = lists.valid, lists.daily
        self._tables = tables
        self._finder = Finder(lists, tables.familiar_length)
        self.advice = Advice(_find_hint, _show_hint)
        self.prize = Prize(_finds_the_word, _move)
        self.house_bot = HouseBot(_bot_move)
        self.scrutiny = scrutiny_for(self._finder.words)
        resume = partial(rehearsal.resume, self.start)
        self.rehearsal = Rehearsal(
            resume, rehearsal.moves, self._finder.words, lists, rehearsal.check_known
        )

    def offers(self, mode: str, level: str) -> bool:
        return mode in self._tables.letters and level in self._tables.levels

    def notices(self, secret: bytes, day: dt.date) -> dict[str, str]:
        words = self._daily_words
        return {_WORD: words[pick_of_the_day(secret, "unsaid:word", len(words), day)]}

    def set_up(self, mode: Mode, seed: str, notices: dict[str, str]) -> Work[Fields]:
        yield from ()
        return {} if mode == "challenge" else {_WORD: notices[_WORD]}

    def check_setup(self, terms: Terms) -> str | None:
        if terms.mode == "challenge":
            return "a challenge has no word of the day or other setup" if terms.setup else None
        if set(terms.setup) != {_WORD} or terms.setup[_WORD] not in self._daily_words:
            return "the word of the day is not one that can be drawn"
        return None

    def start(self, terms: Terms) -> Position:
        tables = self._tables
        level = tables.levels[terms.level]
        hints = tables.hints(terms.mode, terms.level)
        scoring = Scoring(tables, level, self._finder, terms.setup.get(_WORD), terms.prize_paid)
        parameters = Parameters(scoring, terms.seed, tables.letters[terms.mode], hints)
        return positions.start(parameters)

    def apply(self, position: Position, move: Move) -> Position:
        return _move(position, move, streak_day=0)

    def witness(self, before: Position, after: Position) -> Fields:
        if after.used > before.used:
            letter = before.letters[before.used]
        elif before.held is not None and after.held is None:
            letter = before.letters[before.held]
        else:
            return {}
        return {"letter": letter, "board": ",".join(to_columns(after.board))}

    def has_played(self, position: Position) -> bool:
        """A letter has been dropped."""
        return position.used > (position.held is not None)

    def why_not_a_word(self, word: str) -> str | None:
        if word in self._finder.words:
            return None
        if word in self._valid:
            return f"A word of up to {self._tables.familiar_length} letters must be a familiar one."
        return why_unlisted(word, SHORTEST, SIZE)

    def tags(self, position: Position) -> tuple[str, ...]:
        return position.feats

    def match_fields(self, match: MatchFacts[Position], viewer: int | None) -> Fields:
        return {_WORD: match.terms.setup.get(_WORD)}

    def missed(self, before: Position, after: Position, end: Position) -> Work[MissedMove | None]:
        yield
        return missed_drop(before, after, end)

    def tables(self) -> Fields:
        return describe(self._tables)


def _move(position: Position, move: Move, streak_day: int) -> Position:
    """The word of the day is paid only if `streak_day` is above 0."""
    if isinstance(move, Drop):
        return positions.drop(position, move.column, from_slot=move.held, streak_day=streak_day)
    if isinstance(move, Hold):
        return positions.hold(position)
    _check_hint(position, move)
    raise Refusal(422, "bad_advice", "A hint must name a column.")


def _check_hint(position: Position, move: Move) -> None:
    if not isinstance(move, Hint) or move.hint is not None:
        raise Refusal(400, "unknown_hint", "Unsaid has one kind of hint. Leave `hint` out.")
    positions.check_hint(position)


def _find_hint(position: Position, move: Move) -> Work[int | None]:
    if not isinstance(move, Hint):
        return None
    try:
        _check_hint(position, move)
    except Refusal:
        return None
    return (yield from best_column(position, position.in_view, HINT_WIDTH))


def _show_hint(position: Position, move: Move, column: int) -> Position:
    _check_hint(position, move)
    return positions.show_hint(position, column)


def _finds_the_word(before: Position, after: Position) -> bool:
    return after.word_found and not before.word_found and not after.parameters.scoring.prize_paid


def _bot_move(position: Position, n: int, strength: Strength, luck: int) -> Work[tuple[Move, int]]:
    return (yield from bots.choose(position, n, bots.STYLES[strength], Dice(f"{luck}:{n}")))
