"""Every version of the rules. A match keeps the version that it began with, for ever.

To change a list, a table or the way that a deal is drawn, add a version. Never edit one.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from .rules.game import Game
from .rules.suit_spell.game import SuitSpell
from .rules.suit_spell.rule_tables import TABLES_V1 as SUIT_SPELL_V1
from .rules.unsaid.game import Unsaid
from .rules.unsaid.rule_tables import TABLES_V1 as UNSAID_V1
from .words import load_word_lists

CURRENT_RULES = 1


@dataclass(frozen=True)
class Rulebook:
    version: int
    words_hash: str
    games: dict[str, Game[Any, Any]]


@cache
def _version_1() -> Rulebook:
    words = load_word_lists("v1")
    return Rulebook(
        version=1,
        words_hash=words.sha256,
        games={"unsaid": Unsaid(words, UNSAID_V1), "suit_spell": SuitSpell(words, SUIT_SPELL_V1)},
    )


RULEBOOKS: dict[int, Callable[[], Rulebook]] = {1: _version_1}
