"""One version of the rules: its games, each with the word lists and numbers of that version."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from .game import Game


@dataclass(frozen=True)
class MatchRules:
    """The rules that belong to a match, whatever its game. Version 1 has none of these."""

    # Whoever resigns earlier ranks lower, so the last player in a race has won it.
    resign_in_order: bool = False
    # A Daily with an Archive counts until its day closes, if it was begun on that day.
    archive_overtime: bool = False
    # A seat gets no streak or row on a board until its game says that it has really played.
    must_play: bool = False
    # A rating can't be fed by newcomers who forfeit, or by one rival over and over.
    guarded_ratings: bool = False
    # A race's score is stored with the time that it took.
    timed_scores: bool = False


@dataclass(frozen=True)
class Rulebook:
    version: int
    words_hash: str
    games: Mapping[str, Game[Any, Any]]
    match_rules: MatchRules = field(default_factory=MatchRules)

    def offers(self, game: str, mode: str, level: str) -> bool:
        """The catalog lists all that this release knows, and an older version may lack some."""
        return game in self.games and self.games[game].offers(mode, level)


# By version.
Rulebooks = Mapping[int, Rulebook]
