"""Unicode's answers about text, from tables that are the same on every Python.

Python's own tables grow with each release: 3.11 has Unicode 14 and 3.14 has Unicode 16. So nothing
that judges a name may use `unicodedata`, `str.isalnum` or `str.lower` directly.
"""

import unicodedata2  # type: ignore[import-not-found]  # no stubs


def category(char: str) -> str:
    return str(unicodedata2.category(char))


def normalized(form: str, text: str) -> str:
    return str(unicodedata2.normalize(form, text))


def title_of(char: str) -> str:
    """Unicode's name for it, if it has one."""
    return str(unicodedata2.name(char, ""))


def is_accent(char: str) -> bool:
    return bool(unicodedata2.combining(char))


def is_letter_or_digit(char: str) -> bool:
    return category(char)[0] in "LN"


def lowered(text: str) -> str:
    return "".join(map(_small, text)).lower()


def folded(text: str) -> str:
    return "".join(map(_small, text)).casefold()


def _small(char: str) -> str:
    """The small form of a capital that is newer than this Python. It leaves the rest to Python.

    Unicode never changes a pair of cases, so the Pythons agree on each capital that they know.
    """
    if char.isupper() or category(char) != "Lu":
        return char
    try:
        return str(unicodedata2.lookup(title_of(char).replace("CAPITAL", "SMALL")))
    except KeyError:
        return char
