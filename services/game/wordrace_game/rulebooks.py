"""Every version of the rules. A match keeps the version that it began with, for ever.

To change a list, a table or the way that a deal is drawn, add a version here, and raise `NEWEST`
in `wordrace_shared/contracts/formats.py`. Never edit a version that has been released.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from .rules.rulebook import MatchRules, Rulebook, Rulebooks
from .rules.suit_spell.game import SuitSpell
from .rules.suit_spell.rule_tables import TABLES_V1 as SUIT_SPELL_V1
from .rules.unsaid.game import Unsaid
from .rules.unsaid.letters import always_dealt
from .rules.unsaid.rule_tables import TABLES_V1 as UNSAID_V1
from .words import load_word_lists


@cache
def _version_1() -> Rulebook:
    words = load_word_lists("v1")
    games = (Unsaid(words, UNSAID_V1), SuitSpell(words, SUIT_SPELL_V1))
    return Rulebook(1, words.sha256, {game.id: game for game in games})


@cache
def _version_2() -> Rulebook:
    words = load_word_lists("v2")
    words = replace(words, daily=always_dealt(words.daily, UNSAID_V1))
    games = (Unsaid(words, UNSAID_V1), SuitSpell(words, SUIT_SPELL_V1))
    match_rules = MatchRules(resign_in_order=True, archive_overtime=True, must_play=True)
    return Rulebook(2, words.sha256, {game.id: game for game in games}, match_rules)


@cache
def _version_3() -> Rulebook:
    before = _version_2()
    match_rules = replace(before.match_rules, guarded_ratings=True, timed_scores=True)
    return replace(before, version=3, match_rules=match_rules)


RULEBOOKS: dict[int, Callable[[], Rulebook]] = {1: _version_1, 2: _version_2, 3: _version_3}


class _OnFirstUse(Rulebooks):
    """An old version's word lists take no memory until one of its matches or days is opened."""

    def __init__(self) -> None:
        self._loaders = {version: cache(load) for version, load in RULEBOOKS.items()}

    def __getitem__(self, version: int) -> Rulebook:
        return self._loaders[version]()

    def __iter__(self) -> Iterator[int]:
        return iter(self._loaders)

    def __len__(self) -> int:
        return len(self._loaders)


def load_rulebooks() -> Rulebooks:
    """Reads the newest word lists. A service does it once, as it starts."""
    RULEBOOKS[max(RULEBOOKS)]()
    return _OnFirstUse()
