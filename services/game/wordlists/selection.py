"""Chooses the valid and the familiar words."""

from collections.abc import Callable, Iterable, Set

from .decisions import Decisions
from .forms import derivatives, inflections, plurals, tenses
from .sources import Sources

EVERYDAY_SIZE = 50
COMMON_SIZE = 60
DICTIONARY_SIZE = 70
# Words at least this frequent are decided one by one, wherever the lists would turn them down.
READ_ZIPF = 2.5


def familiar_words(sources: Sources, decisions: Decisions) -> set[str]:
    words = {word for word, size in sources.sizes.items() if size <= EVERYDAY_SIZE}
    words |= decisions.everyday
    words |= {
        form
        for form in _forms(decisions.everyday, plurals) | _forms(decisions.everyday, tenses)
        if form in sources.word_list and sources.size(form) <= COMMON_SIZE
    }
    return _in_both_spellings(words, decisions) - decisions.barred


def valid_words(
    sources: Sources, decisions: Decisions, familiar: Set[str], earlier: Set[str]
) -> set[str]:
    """`earlier` is the first edition's words, whose rare forms may stay."""

    def in_use(word: str) -> bool:
        return sources.size(word) <= (DICTIONARY_SIZE if sources.zipf(word) else COMMON_SIZE)

    words = {*familiar, *decisions.valid, *filter(in_use, sources.word_list)} - decisions.barred
    # Rare, but what a player would guess from a word that they know.
    known = {word for word in familiar if sources.zipf(word) >= READ_ZIPF}
    words |= (_forms(known, derivatives) & earlier) - decisions.barred
    words |= (_forms(words, inflections) & earlier) - decisions.barred
    words |= (_forms(words - earlier, tenses) & sources.word_list) - decisions.barred
    words |= (_forms(words, plurals) & sources.word_list) - decisions.barred
    return _in_both_spellings(words, decisions) - decisions.barred


def _forms(words: Iterable[str], spell: Callable[[str], set[str]]) -> set[str]:
    return {form for word in words for form in spell(word)}


def _in_both_spellings(words: set[str], decisions: Decisions) -> set[str]:
    whole = set(words)
    while halves := [pair for pair in decisions.spellings if len(whole.intersection(pair)) == 1]:
        whole.update(*halves)
    return whole
