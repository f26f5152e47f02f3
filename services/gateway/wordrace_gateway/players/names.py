"""Which names may be taken, and when two of them look alike."""

import functools
import unicodedata
from typing import NamedTuple

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.games import HOUSE_BOT_IDS

from ..limits import MAX_NAME_CHARS
from .slurs import has_slur

FORMER_NAME = "Former player"
UNKNOWN_NAME = "Player"
HOUSE_BOT_NAMES = {
    HOUSE_BOT_IDS["novice"]: "Pip the Novice",
    HOUSE_BOT_IDS["adept"]: "Quill the Adept",
    HOUSE_BOT_IDS["master"]: "Lexa the Master",
}
_RESERVED = (FORMER_NAME, "Wordrace", *HOUSE_BOT_NAMES.values())

MAX_STACKED_MARKS = 4
# Persian, the Indic scripts and emoji need these, though they draw nothing themselves.
_JOINERS = "\u200c\u200d"
# Letters and marks by category, which nevertheless draw nothing.
_BLANKS = "\u034f\u115f\u1160\u17b4\u17b5\u3164\uffa0"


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
    if any(_clash(name, reserved) for reserved in _reserved()):
        raise taken()
    return name


def tidied(raw: str) -> Name:
    """The same for a name that need not be unique, such as a club's."""
    text = " ".join(unicodedata.normalize("NFC", raw).split())
    if not 0 < len(text) <= MAX_NAME_CHARS:
        raise _bad(f"A name has 1 to {MAX_NAME_CHARS} characters.")
    _check_characters(text)
    name = keyed(text)
    if not name.shape_key or not any(char.isalnum() for char in text):
        raise _bad("A name needs at least one letter or digit.")
    if has_slur(text) or has_slur(text.translate(_prototypes_outside_ascii())):
        raise Refusal(400, "offensive_name", "That name could hurt others. Choose another.")
    return name


def keyed(text: str) -> Name:
    return Name(text, _skeleton(text), _skeleton(text.casefold()))


def numbered(text: str, number: int) -> Name:
    suffix = f" {number}"
    return keyed(text[: MAX_NAME_CHARS - len(suffix)].rstrip() + suffix)


def is_plain(text: str) -> bool:
    """Lan and Amie look like Ian and Arnie, but are nobody's disguise."""
    return text.isascii() and text.istitle() and text.replace(" ", "").isalnum()


def taken() -> Refusal:
    return Refusal(
        409, "name_taken", "Another player has that name, or one that looks like it. Try another."
    )


def _bad(detail: str) -> Refusal:
    return Refusal(400, "bad_name", detail)


def _clash(one: Name, other: Name) -> bool:
    return one.shape_key == other.shape_key or one.caseless_key == other.caseless_key


@functools.cache
def _reserved() -> list[Name]:
    return [keyed(text) for text in _RESERVED]


def _check_characters(text: str) -> None:
    marks = 0
    for before, char in zip(" " + text, text, strict=False):
        kind = unicodedata.category(char)[0]
        joins = char in _JOINERS and not before.isascii()
        if (kind == "C" and not joins) or char in _BLANKS:
            raise _bad("A name cannot hold invisible or control characters.")
        marks = marks + 1 if kind == "M" or joins else 0
        if marks > MAX_STACKED_MARKS:
            raise _bad("That name has too many accents on one letter.")


def _skeleton(text: str) -> str:
    """After Unicode's UTS 39, but blind to case, spaces and punctuation too."""
    shapes = unicodedata.normalize("NFKD", text).translate(_prototypes())
    shapes = unicodedata.normalize("NFKD", shapes.lower().translate(_prototypes())).lower()
    return "".join(filter(_tells_apart, shapes)).replace("i\u0307", "i")


def _tells_apart(char: str) -> bool:
    if unicodedata.category(char)[0] == "M":
        return "VARIATION SELECTOR" not in unicodedata.name(char, "")
    return char.isalnum()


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
