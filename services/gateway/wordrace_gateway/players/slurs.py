"""A short, model-labelled list of English slurs. `wordrace admin rename` deals with the rest.

The words are in ROT13, so that nobody has to read them by accident. A word that is also a given
name or a surname in wide use is left out.
"""

import codecs
import re
from itertools import combinations

from . import letters

# No ordinary word holds one of these, though two names may where they meet: Chirag Head.
_ANYWHERE = "avttre snttbg jrgonpx gbjryurnq enturnq cbepuzbaxrl wvtnobb urvyuvgyre fvrturvy"
# These stand inside innocent words, such as Pakistan, spice and raccoon, so they count only whole.
_WHOLE = "avttn snt fcvp ergneq ornare qnexvr furznyr uvgyre"
# So do these, and in two pieces they are people's names, such as Chin K. and Tran Ny.
_UNBROKEN = "puvax cnxv genaal anmv"
_INNOCENT = re.compile("snigger")
_DIGITS_AS_LETTERS = str.maketrans("013457@$!", "oieastasi")


def _pattern(words: str) -> str:
    """Any of the words, with its letters drawn out or not."""
    plain = codecs.decode(words, "rot13").split()
    runs = (re.finditer(r"(.)\1*", word) for word in plain)
    return "|".join("".join(f"{run[1]}{{{len(run[0])},}}" for run in word) for word in runs)


_anywhere = re.compile(_pattern(_ANYWHERE))
_spaced = re.compile(f"(?:{_pattern(_ANYWHERE)})s?")
_whole = re.compile(f"(?:{_pattern(_WHOLE)})s?")
_unbroken = re.compile(f"(?:{_pattern(_UNBROKEN)})s?")


def has_slur(name: str) -> bool:
    bare = "".join(c for c in letters.normalized("NFKD", name) if not letters.is_accent(c))
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", bare)
    return any(
        _spells_slur(_words(spelling))
        for text in (letters.lowered(bare), letters.lowered(parted))
        for spelling in (text, text.translate(_DIGITS_AS_LETTERS))
    )


def _words(text: str) -> list[str]:
    in_word = (letters.is_letter_or_digit(c) and letters.category(c) != "Nd" for c in text)
    return "".join(c if kept else " " for c, kept in zip(text, in_word, strict=True)).split()


def _spells_slur(words: list[str]) -> bool:
    joined = "".join(words)
    pieces = [*words, joined] if len(words) > 2 else words
    runs = ("".join(words[start:end]) for start, end in combinations(range(len(words) + 1), 2))
    return (
        any(_anywhere.search(_INNOCENT.sub(" ", word)) for word in words)
        or any(map(_spaced.fullmatch, runs))
        or any(map(_whole.fullmatch, (*words, joined)))
        or any(map(_unbroken.fullmatch, pieces))
    )
