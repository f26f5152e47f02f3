"""What a deal can spell, and what that would score."""

from collections.abc import Iterable, Sequence
from itertools import combinations, permutations

from wordrace_shared.wire.suit_spell import Card, ScoredPlay

from ..word_lists import WordLists
from ..work import Work
from .hands import hand_of
from .rule_tables import Tables

DEAL_SIZE = 7
SHORTEST_PLAY = 3
_LENGTHS = range(SHORTEST_PLAY, DEAL_SIZE + 1)

# Words by their letters in alphabetical order.
Anagrams = dict[str, list[str]]


def spellings(letters: Iterable[str], lists: WordLists) -> Work[Anagrams]:
    """Trying every order takes about 2 ms, and saves building an index at every start."""
    rack = tuple(letters)
    anagrams: Anagrams = {}
    for length in _LENGTHS:
        for word in sorted(lists.valid.intersection(map("".join, permutations(rack, length)))):
            anagrams.setdefault("".join(sorted(word)), []).append(word)
        yield
    return anagrams


def ranked_plays(
    deal: Sequence[Card], anagrams: Anagrams, lists: WordLists, tables: Tables
) -> list[ScoredPlay]:
    """Each word at its best. The highest is first, then the familiar, then by the alphabet."""
    best: dict[str, tuple[int, str, tuple[int, ...]]] = {}
    by_letter = sorted(range(len(deal)), key=lambda index: deal[index].letter)
    for length in _LENGTHS:
        for indices in combinations(by_letter, length):
            letters = "".join([deal[index].letter for index in indices])
            if letters in anagrams:
                hand = hand_of([deal[index].card for index in indices])
                score = length * tables.hands[hand].multiplier
                if letters not in best or score > best[letters][0]:
                    best[letters] = score, hand, indices
    plays = [
        ScoredPlay(_spell(word, letters, indices), word, hand, score)
        for letters, (score, hand, indices) in best.items()
        for word in anagrams[letters]
    ]
    return sorted(plays, key=lambda play: (-play.score, play.word not in lists.familiar, play.word))


def count_vowels(word: str) -> int:
    return sum(map(word.count, "AEIOU"))


def _spell(word: str, letters: str, indices: tuple[int, ...]) -> tuple[int, ...]:
    """The cards in the word's order, where `letters` are theirs in alphabetical order."""
    return tuple([indices[letters.index(c) + word.count(c, 0, at)] for at, c in enumerate(word)])
