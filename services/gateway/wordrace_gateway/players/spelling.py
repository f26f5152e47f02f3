"""Which characters a name may hold, and how many it has to the eye."""

import regex

from wordrace_shared.contracts.errors import Refusal

from . import letters

MAX_STACKED_MARKS = 4

# Persian, Mongolian, the Indic scripts and emoji need these, though they draw nothing themselves.
_JOINERS = "\u200c\u200d\u180e"
# Letters and marks by category, which nevertheless draw nothing.
_BLANKS = "\u034f\u115f\u1160\u17b4\u17b5\u3164\uffa0"
_APPLE_LOGO = "\uf8ff"
# What copying and dictation bring along. The right-to-left override is not here, since without it
# the name would read backwards.
_STOWAWAYS = regex.compile(
    r"[\u00ad\u061c\u200e\u200f\u202a-\u202d\u2060\u2066-\u2069\ufeff\ufffc]"
)
# No keyboard puts one of these inside a Latin word, so there it is left to be refused.
_IDLE_BREAKS = regex.compile(
    r"(?<=[A-Za-z0-9])[\u200b-\u200d]+[A-Za-z0-9](*SKIP)(*FAIL)"
    r"|(?<![^\x00-\x7f])[\u200b-\u200d]+|\u200b"
)
# The flags of England, Scotland and Wales are a black flag with a region's code in tag characters.
_REGION_FLAG = regex.compile(
    r"\U0001f3f4[\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,7}\U000e007f"
)
# Unicode has set the places of future emoji aside, so this also matches those that no table has.
_PICTURE = regex.compile(r"[\p{Extended_Pictographic}\p{Regional_Indicator}]")
# Signs such as the Arabic end of a verse, which are format characters and yet are drawn.
_DRAWN = regex.compile(r"\p{Prepended_Concatenation_Mark}")
_AS_SEEN = regex.compile(r"\X")


def tidy(raw: str) -> str:
    """Without what came along unseen, and with one plain space for each run of any kind."""
    text = _IDLE_BREAKS.sub("", " ".join(_STOWAWAYS.sub("", raw).split()))
    return letters.normalized("NFC", " ".join(text.split()))


def as_seen(text: str) -> list[str]:
    """Its characters as a reader counts them: a flag, a family or an accented letter is one."""
    return _AS_SEEN.findall(text)


def is_emoji(seen: str) -> bool:
    return _PICTURE.match(seen) is not None


def bad_name(detail: str) -> Refusal:
    return Refusal(400, "bad_name", detail)


def check_characters(text: str) -> None:
    text, marks = _REGION_FLAG.sub("\N{WAVING BLACK FLAG}", text), 0
    for before, char in zip(" " + text, text, strict=False):
        kind = letters.category(char)
        joins = char in _JOINERS and not before.isascii()
        drawn = is_emoji(char) or char == _APPLE_LOGO or _DRAWN.match(char)
        if kind in ("Cn", "Co") and not drawn:
            raise bad_name(f"U+{ord(char):04X} is not a standard character. Leave it out.")
        if (kind[0] == "C" and not (joins or drawn)) or char in _BLANKS:
            raise bad_name(
                f"That name holds an invisible character, U+{ord(char):04X}. "
                "Type the name instead of pasting it."
            )
        marks = marks + 1 if kind[0] == "M" or joins else 0
        if marks > MAX_STACKED_MARKS:
            raise bad_name("That name has too many accents on one letter.")
