"""Finds a code in what somebody typed or pasted. static/js/lib/pasted.js does the same."""

import re
from collections.abc import Collection, Iterator
from itertools import accumulate, islice, pairwise
from urllib.parse import unquote

from . import letters

MAX_CHARS = 2000
_MAX_CANDIDATES = 100

# The Cyrillic and Greek capitals that a reader takes for Latin ones, and types on their keyboard.
_FOREIGN = (
    "\u0410\u0412\u0415\u041a\u041c\u041d\u041e\u0420\u0421\u0422\u0423\u0425"
    "\u0391\u0392\u0395\u0396\u0397\u0399\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a5\u03a7"
)
_LATIN = "ABEKMHOPCTYX" + "ABEZHIKMNOPTYX"
_AS_LATIN = str.maketrans(_FOREIGN + _FOREIGN.lower(), _LATIN + _LATIN.lower())
_GROUP = re.compile("[A-Za-z0-9]+")
_GAP = re.compile(r"[\s-]+")
_INTRODUCED = re.compile(r"(code|key)( is)?\W*$", re.IGNORECASE)
# A word of this length could be a code by chance.
_LONGEST_WORD = 12


def plain(typed: str) -> str:
    """With no percent-encoding, wide forms, smart dashes or invisible marks."""
    text = letters.normalized("NFKC", unquote(typed[:MAX_CHARS]))
    # One character can become 18.
    text = text[:MAX_CHARS].translate(_AS_LATIN)
    return text if text.isascii() else "".join(map(_plain_character, text))


def groups(text: str) -> list[str]:
    return _GROUP.findall(text)


def leading(text: str, lengths: Collection[int]) -> str:
    """What stands at the start of a link's part, though it be broken up or have words after it.

    That is the first groups that come to one of these lengths, or else all of them.
    """
    found = groups(text)
    return next((each for each in accumulate(found) if len(each) in lengths), "".join(found))


def codes_in(text: str, length: int) -> set[str]:
    """What is most like a code of this length in `plain` text, in capitals. Several may tie."""
    if len(whole := "".join(groups(text))) == length:
        return {whole.upper()}
    ranked: dict[tuple[bool, bool, bool], set[str]] = {}
    for start, end in islice(_spans(text, length), _MAX_CANDIDATES):
        written = text[start:end]
        code = "".join(groups(written))
        capitals = code == code.upper()
        marked = capitals or not code.isalpha() or bool(_INTRODUCED.search(text[:start][-20:]))
        if marked or length > _LONGEST_WORD:
            unbroken = len(written.split()) == 1
            ranked.setdefault((capitals, marked, unbroken), set()).add(code.upper())
    return ranked[max(ranked)] if ranked else set()


def _spans(text: str, length: int) -> Iterator[tuple[int, int]]:
    """Each run of equal groups, with only spaces and dashes between them, that has this length."""
    found = list(_GROUP.finditer(text))
    for at, first in enumerate(found):
        run = found[at : at + length // len(first[0])]
        if (
            len(run) * len(first[0]) == length
            and all(len(each[0]) == len(first[0]) for each in run)
            and all(_GAP.fullmatch(text, a.end(), b.start()) for a, b in pairwise(run))
        ):
            yield first.start(), run[-1].end()


def _plain_character(char: str) -> str:
    kind = letters.category(char)
    if kind == "Pd" or char in "\N{MINUS SIGN}\N{KATAKANA-HIRAGANA PROLONGED SOUND MARK}":
        return "-"
    return "" if kind in ("Cf", "Mn") else char
