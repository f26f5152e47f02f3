"""What must hold of the lists before they are written."""

from collections.abc import Set
from dataclasses import dataclass

from .decisions import Decisions
from .selection import READ_ZIPF
from .sources import BuildError, Sources

# Unsaid's Easy level never deals these.
NOT_IN_DAILY = frozenset("jqvxz")


@dataclass(frozen=True)
class Edition:
    valid: Set[str]
    familiar: Set[str]

    def clears(self, word: str) -> bool:
        """In Unsaid."""
        return word in (self.familiar if len(word) <= 4 else self.valid)


def check(sources: Sources, decisions: Decisions, earlier: Edition, built: Edition) -> None:
    spelled_two_ways = {word for pair in decisions.spellings for word in pair}
    faults = {
        "frequent words that don't clear in v1 or v2 and have no decision": {
            word
            for word, zipf in sources.frequencies.items()
            if zipf >= READ_ZIPF and not (earlier.clears(word) and built.clears(word))
        }
        - decisions.decided,
        "barred words in spellings.txt": spelled_two_ways & decisions.barred,
        "words that can't be the word of the day": {
            word
            for word in decisions.daily
            if len(word) != 5
            or word not in built.familiar
            or word in spelled_two_ways
            or NOT_IN_DAILY.intersection(word)
        },
    }
    found = [f"{fault}: {' '.join(sorted(words))}" for fault, words in faults.items() if words]
    if found:
        raise BuildError("\n".join(found))
