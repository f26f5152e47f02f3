"""A club's code and its screen key. People read both off one screen and type them into another."""

import hmac
import re
import secrets
import unicodedata
from urllib.parse import unquote

ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
CODE_CHARS = 6
KEY_CHARS = 16

_MAX_TYPED_CHARS = 200
# The last /c/ of a path, since the site itself may be under a path that has one.
_LINK = re.compile(r"(?:^[^?#]*)?/c/([^/?#]+)", re.IGNORECASE)
# Dashes, and the invisible marks that come along when text is copied.
_IGNORED_CATEGORIES = ("Pd", "Cf")


def new_code() -> str:
    return _drawn(CODE_CHARS)


def new_key() -> str:
    return _drawn(KEY_CHARS)


def code_in(typed: str) -> str | None:
    """The code in what was typed or pasted, or None if that can't be any club's."""
    link = _LINK.search(typed)
    code = _tidied(unquote(link[1]) if link else typed)
    return code if len(code) == CODE_CHARS and set(code) <= set(ALPHABET) else None


def is_key(typed: str, key: str | None) -> bool:
    given = _tidied(typed).encode(errors="replace")
    return key is not None and hmac.compare_digest(given, key.encode())


def _drawn(length: int) -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def _tidied(typed: str) -> str:
    text = unicodedata.normalize("NFKC", typed[:_MAX_TYPED_CHARS]).upper()
    return "".join(char for char in text if not _is_ignored(char))


def _is_ignored(char: str) -> bool:
    is_minus = char == "\N{MINUS SIGN}"
    return is_minus or char.isspace() or unicodedata.category(char) in _IGNORED_CATEGORIES
