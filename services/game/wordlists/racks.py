"""Derives the sets of seven letters that a Suit Spell deal can have."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations

FEWEST_WORDS = 15


def racks_of(familiar: Iterable[str]) -> set[str]:
    anagrams = Counter("".join(sorted(word)) for word in familiar)

    def rich(rack: str) -> bool:
        parts = {"".join(part) for length in range(3, 8) for part in combinations(rack, length)}
        spelled = parts & anagrams.keys()
        enough = sum(anagrams[part] for part in spelled) >= FEWEST_WORDS
        return enough and {5, 6} <= set(map(len, spelled))

    return {rack for rack in anagrams if len(rack) == 7 and rich(rack)}
