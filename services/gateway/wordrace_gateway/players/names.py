"""Which names may be taken, and when two of them look alike."""

import functools
from typing import NamedTuple

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.games import HOUSE_BOT_IDS

from ..limits import MAX_NAME_CHARS
from . import letters, spelling
from .obscenities import has_obscenity
from .slurs import has_slur
from .spelling import bad_name

FORMER_NAME = "Former player"
UNKNOWN_NAME = "Player"
HOUSE_BOT_NAMES = {
    HOUSE_BOT_IDS["novice"]: "Pip the Novice",
    HOUSE_BOT_IDS["adept"]: "Quill the Adept",
    HOUSE_BOT_IDS["master"]: "Lexa the Master",
}
_RESERVED = (FORMER_NAME, "Wordrace", *HOUSE_BOT_NAMES.values())

# A chain of joined emoji counts as one character however long it is, so that needs its own bound.
MAX_CODE_POINTS = 4 * MAX_NAME_CHARS
# A letter in brackets, or one with two accents.
_LONGEST_SIGN = 3


class Name(NamedTuple):
    """Two names clash if either key is equal.

    One key cannot do: I is both an i and an l, and that would make Elia the same as Ella.
    """

    text: str
    shape_key: str
    caseless_key: str


def checked(raw: str) -> Name:
    """Tidy a name that somebody typed for a player, or refuse it."""
    name = tidied(raw)
    if not _has_letters(name):
        raise bad_name("A player's name needs at least one letter or digit.")
    if any(_clash(name, reserved) for reserved in _reserved()):
        raise taken()
    return name


def tidied(raw: str) -> Name:
    """The same for a name that need not be unique, such as a club's. It may be all emoji."""
    text = spelling.tidy(raw)
    seen = spelling.as_seen(text)
    if not 0 < len(seen) <= MAX_NAME_CHARS or len(text) > MAX_CODE_POINTS:
        raise bad_name(f"A name has 1 to {MAX_NAME_CHARS} characters.")
    spelling.check_characters(text)
    name = keyed(text)
    if not (_has_letters(name) or any(map(spelling.is_emoji, seen))):
        raise bad_name("A name needs at least one letter or digit.")
    if _is_offensive(text):
        raise Refusal(400, "offensive_name", "That name could hurt others. Choose another.")
    return name


def keyed(text: str) -> Name:
    """The keys are stored, so those of a name that was ever accepted must never change."""
    return Name(text, _skeleton(text), _skeleton(letters.folded(text)))


def numbered(text: str, number: int) -> Name:
    suffix = f" {number}"
    kept = spelling.as_seen(text)[: MAX_NAME_CHARS - len(suffix)]
    while sum(map(len, kept)) + len(suffix) > MAX_CODE_POINTS:
        kept.pop()
    return keyed("".join(kept).rstrip() + suffix)


def is_plain(text: str) -> bool:
    """Lan and Amie look like Ian and Arnie, but are nobody's disguise. Nor is an emoji."""
    text = "".join(seen for seen in spelling.as_seen(text) if not spelling.is_emoji(seen))
    return text.isascii() and text.istitle() and text.replace(" ", "").isalnum()


def taken() -> Refusal:
    return Refusal(
        409, "name_taken", "Another player has that name, or one that looks like it. Try another."
    )


def _is_offensive(text: str) -> bool:
    # One sign can stand for a whole sentence, and a name of those would take long to read.
    text = "".join(c if len(letters.normalized("NFKD", c)) <= _LONGEST_SIGN else " " for c in text)
    readings = {text, text.translate(_prototypes_outside_ascii())}
    return any(has_slur(each) or has_obscenity(each) for each in readings)


def _has_letters(name: Name) -> bool:
    return bool(name.shape_key) and any(map(letters.is_letter_or_digit, name.text))


def _clash(one: Name, other: Name) -> bool:
    return one.shape_key == other.shape_key or one.caseless_key == other.caseless_key


@functools.cache
def _reserved() -> list[Name]:
    return [keyed(text) for text in _RESERVED]


def _skeleton(text: str) -> str:
    """After Unicode's UTS 39, but blind to case, spaces and punctuation too."""
    shapes = letters.lowered(letters.normalized("NFKD", text).translate(_prototypes()))
    shapes = letters.lowered(letters.normalized("NFKD", shapes.translate(_prototypes())))
    return "".join(filter(_tells_apart, shapes)).replace("i\u0307", "i")


def _tells_apart(char: str) -> bool:
    if letters.category(char)[0] == "M":
        return "VARIATION SELECTOR" not in letters.title_of(char)
    return letters.is_letter_or_digit(char)


@functools.cache
def _prototypes() -> dict[int, str]:
    """Each character's stand-in: of the shapes that it is confused with, the best connected."""
    # Imported here since it reads a megabyte of JSON, which most commands never need.
    from confusable_homoglyphs.confusables import (  # type: ignore[import-untyped]  # no stubs
        confusables_data,
    )

    alike = {
        shape.strip("\u200e"): [other["c"].strip("\u200e") for other in others]
        for shape, others in confusables_data.items()
    }
    return {
        ord(shape): min([shape, *others], key=lambda each: (-len(alike.get(each, ())), each))
        for shape, others in alike.items()
        if len(shape) == 1
    }


@functools.cache
def _prototypes_outside_ascii() -> dict[int, str]:
    return {code: shape for code, shape in _prototypes().items() if code > 0x7F}
