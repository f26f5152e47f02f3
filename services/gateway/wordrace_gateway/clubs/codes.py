"""A club's code and its screen key. People read both off one screen and type them into another."""

import hmac
import re
import secrets

from wordrace_shared.contracts.ids import ID_LENGTHS

from ..players import pasted

ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
CODE_CHARS = 6
KEY_CHARS = 16

# The last /c/ of a path, since the site itself may be under a path that has one.
_LINK = re.compile(r"(?:^[^?#]*)?/c/+([^/?#]+)", re.IGNORECASE)
_KEY_IN_LINK = re.compile(r"[?&;]key=([^&#]*)", re.IGNORECASE)


def new_code() -> str:
    return _drawn(CODE_CHARS)


def new_key() -> str:
    return _drawn(KEY_CHARS)


def codes_in(typed: str) -> set[str]:
    """Each code that may be meant by what was typed or pasted. A link counts before any words."""
    text = " ".join(pasted.plain(typed).split())
    linked = [link[1] for word in _links(text) if (link := _LINK.search(word))]
    found = {pasted.leading(part, (CODE_CHARS, *ID_LENGTHS)).upper() for part in linked}
    found = found or pasted.codes_in(text, CODE_CHARS)
    return {code for code in found if len(code) == CODE_CHARS and set(code) <= set(ALPHABET)}


def code_in(typed: str) -> str | None:
    """None if there is nothing that could be a club's code, or more than one."""
    found = codes_in(typed)
    return found.pop() if len(found) == 1 else None


def is_key(typed: str, key: str | None) -> bool:
    text = pasted.plain(typed)
    link = _KEY_IN_LINK.search(text)
    found = {pasted.leading(link[1], [KEY_CHARS])} if link else pasted.codes_in(text, KEY_CHARS)
    given = found.pop().upper().encode() if len(found) == 1 else b""
    return key is not None and hmac.compare_digest(given, key.encode())


def _drawn(length: int) -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def _links(text: str) -> list[str]:
    """The text, cut before each word that begins an address."""
    return re.split(r" (?=(?:[^ /.:]*[.:][^ /]*)?/)", text)
