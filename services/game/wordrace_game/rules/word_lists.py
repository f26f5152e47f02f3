"""The words that a version of the rules is played with, in upper case."""

from dataclasses import dataclass


@dataclass(frozen=True, repr=False)
class WordLists:
    valid: frozenset[str]
    familiar: frozenset[str]
    # Candidates for the word of the day.
    daily: tuple[str, ...]
    # The sets of seven letters that a deal may have, each in alphabetical order.
    racks: tuple[str, ...]
    sha256: str


def why_unlisted(word: str, shortest: int, longest: int) -> str:
    if shortest <= len(word) <= longest:
        return "It is not in the word list."
    return f"A word has {shortest} to {longest} letters."
