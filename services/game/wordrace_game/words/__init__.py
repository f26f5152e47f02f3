"""The word lists, one folder for each edition. Reading them is the rules' only IO."""

import hashlib
from importlib.resources import files

from ..rules.word_lists import WordLists


def load_word_lists(edition: str) -> WordLists:
    folder = files(__name__) / edition
    # Text mode, so that a checkout with Windows line ends has the same hash.
    texts = [
        (folder / f"{name}.txt").read_text("ascii")
        for name in ("words", "familiar", "daily", "racks")
    ]
    valid, familiar, daily, racks = (text.upper().split() for text in texts)
    return WordLists(
        valid=frozenset(valid),
        familiar=frozenset(familiar),
        daily=tuple(daily),
        racks=tuple(racks),
        sha256=hashlib.sha256("\n".join(texts).encode()).hexdigest(),
    )
