"""How many of a key's entries the tables bear witness to."""

import msgspec

from .tournament_state import KEY_PREFIX

# The tables of folded states, and what comes before a row's id in its key in the log.
STATE_TABLES = {"matches": "", "tournaments": KEY_PREFIX}


class _Progress(msgspec.Struct):
    # A match has the first, and a tournament the second.
    number: int = 0
    version: int = 0


_decode = msgspec.json.Decoder(_Progress).decode


def number_in(state: str | None) -> int:
    """The number of the last entry in a row's `state`. A missing or broken row shows none."""
    try:
        progress = _decode(state or "{}")
    except (msgspec.DecodeError, RecursionError):
        return 0
    return max(progress.number, progress.version)
