"""The keys of the log. A match's key is its id, and every other key names its kind."""

from wordrace_shared.contracts.ids import is_id

# A match's id is base 32, which has no zero, so the two can never meet.
_NOT_A_MATCH = "0"


def log_key(kind: str, name: str) -> str:
    """Together they may have 31 letters and digits at most."""
    return f"{_NOT_A_MATCH}{kind}{name}"


def is_match_key(key: str) -> bool:
    return is_id(key) and not key.startswith(_NOT_A_MATCH)
