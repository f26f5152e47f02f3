"""Every version of the rules. A match keeps the version that it began with, for ever.

To change a list, a table or the way that a deal is drawn, add a version here, and raise `NEWEST`
in `wordrace_shared/contracts/formats.py`. Never edit a version that has been released.
"""

from collections.abc import Callable
from functools import cache

from .rules.rulebook import Rulebook, Rulebooks
from .rules.suit_spell.game import SuitSpell
from .rules.suit_spell.rule_tables import TABLES_V1 as SUIT_SPELL_V1
from .rules.unsaid.game import Unsaid
from .rules.unsaid.rule_tables import TABLES_V1 as UNSAID_V1
from .words import load_word_lists


@cache
def _version_1() -> Rulebook:
    words = load_word_lists("v1")
    games = (Unsaid(words, UNSAID_V1), SuitSpell(words, SUIT_SPELL_V1))
    return Rulebook(1, words.sha256, {game.id: game for game in games})


RULEBOOKS: dict[int, Callable[[], Rulebook]] = {1: _version_1}


def load_rulebooks() -> Rulebooks:
    """Reads the word lists. A service does it once, as it starts."""
    return {version: load() for version, load in RULEBOOKS.items()}
