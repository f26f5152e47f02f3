"""One version of the rules: its games, each with the word lists and numbers of that version."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .game import Game


@dataclass(frozen=True)
class Rulebook:
    version: int
    words_hash: str
    games: Mapping[str, Game[Any, Any]]

    def offers(self, game: str, mode: str, level: str) -> bool:
        """The catalog lists all that this release knows, and an older version may lack some."""
        return game in self.games and self.games[game].offers(mode, level)


# By version.
Rulebooks = Mapping[int, Rulebook]
