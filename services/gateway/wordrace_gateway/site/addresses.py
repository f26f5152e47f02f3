"""Works out which page a link meant, after a chat app or a thumb has been at it.

The page is served at the address that was asked for, and is told the right one. With no redirect,
no link can lead off the site, and previews and fragments need no special care.
"""

import re

from wordrace_shared.contracts.games import GAMES
from wordrace_shared.contracts.ids import ID_LENGTHS, is_round_id

from ..clubs.codes import CODE_CHARS
from ..players import letters, pasted
from .pages import PAGES, find_page

MAX_PATH_CHARS = 300

_WORDS = {part for pattern in PAGES for part in pattern.split("/") if part.isalpha()}
_GAMES = {game.replace("_", ""): game for game in GAMES}
# An id is in base 32, which has neither digit.
_MISREAD = str.maketrans("08", "ob")


def mended(path: str, prefix: str = "") -> str:
    """The path of the page that was meant, or `path` itself if there is none.

    Both are percent-decoded. A prefix that was itself mangled is still at the start of `path`.
    """
    if len(path) > len(prefix) + MAX_PATH_CHARS:
        return path
    parts, above = _parts(path), _parts(prefix)
    readings = [parts]
    if above and list(map(_bare, parts[: len(above)])) == list(map(_bare, above)):
        readings.append(parts[len(above) :])
    if len(last := readings[-1]) == 1:
        readings.append(_short_for(last[0]))
    return next((each for each in map(_path_of, readings) if find_page(each)[0]), path)


def _parts(path: str) -> list[str]:
    # The browser still has any query or fragment that was encoded into the path. What follows a
    # scheme is the link pasted a second time.
    parts = re.split(r"[/\\]", re.split("[?#]|https?:/", pasted.plain(path))[0])
    return [part for part in parts if any(map(letters.is_letter_or_digit, part))]


def _short_for(part: str) -> list[str]:
    """A club's code on its own, a page's name in the singular, or a Daily of no game."""
    word = _bare(part)
    if word == "daily":
        return []
    # Six small letters are more likely a word.
    is_code = len(word) == CODE_CHARS and (part.isupper() or not word.isalpha())
    return ["c", part] if is_code and word not in _WORDS else [f"{word}s"]


def _bare(part: str) -> str:
    return "".join(pasted.groups(part)).lower()


def _path_of(parts: list[str]) -> str:
    found: list[str] = []
    for place, part in enumerate(parts):
        # A part in another script has nothing left, and must not pass for no part at all.
        found.append((_subject(found[0], part) if place == 1 else _word(part)) or "-")
    return "/" + "/".join(found)


def _word(part: str) -> str:
    whole = _bare(part)
    first = "".join(pasted.groups(part)[:1]).lower()
    return first if first in _WORDS and len(first) > 1 and whole not in _WORDS else whole


def _subject(page: str, part: str) -> str:
    """The game, code or id that the page is about."""
    if page == "daily":
        game = pasted.leading(part, {len(each) for each in _GAMES if _bare(part).startswith(each)})
        return _GAMES.get(game.lower(), game.lower())
    text = pasted.leading(part, (CODE_CHARS, *ID_LENGTHS) if page == "c" else ID_LENGTHS)
    # Whatever is left over was typed straight after the link.
    if page == "c" and len(text) < min(ID_LENGTHS):
        return text[:CODE_CHARS].upper()
    text = text[: max(ID_LENGTHS) if is_round_id(text) else min(ID_LENGTHS)]
    return text.lower().translate(_MISREAD) if len(text) in ID_LENGTHS else text.lower()
