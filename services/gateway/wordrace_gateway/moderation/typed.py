"""Tidies the text of a reason, and reads the cursors of numbered lists."""

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.wire.moderation import MAX_REASON_CHARS

from ..players import letters

PAGE_SIZE = 50

# They would turn round whatever stands after the reason.
_DIRECTION_MARKS = frozenset(map(chr, (*range(0x202A, 0x202F), *range(0x2066, 0x206A))))


def reason(raw: str) -> str:
    """One line, with nothing that PostgreSQL refuses or a terminal obeys."""
    if len(raw) > MAX_REASON_CHARS:
        raise Refusal(400, "bad_reason", f"A reason has at most {MAX_REASON_CHARS} characters.")
    kept = (
        " " if letters.category(char) in ("Cc", "Cs") else char
        for char in raw
        if char not in _DIRECTION_MARKS
    )
    return " ".join("".join(kept).split())


def number_in(cursor: str | None) -> int | None:
    if cursor and not (cursor.isascii() and cursor.isdecimal() and len(cursor) < 19):
        raise Refusal(400, "bad_cursor", "Send `next_cursor` as it came, or none to start again.")
    return int(cursor) if cursor else None
