"""What the server's secret gives each day."""

import datetime as dt
import hmac
from functools import lru_cache

ARCHIVE_START = dt.date(2026, 1, 1)
REST_DAYS = 366
_DAYS_AT_A_TIME = 512


def secret_number(secret: bytes, label: str) -> int:
    """256 bits that tell nothing of the secret, or of another label's."""
    return int.from_bytes(hmac.digest(secret, label.encode(), "sha256"))


def as_seed(number: int) -> str:
    return f"{number:064x}"


def pick_of_the_day(secret: bytes, name: str, choices: int, day: dt.date) -> int:
    """One of `choices` numbers, drawn evenly from those not picked in the last `REST_DAYS`.

    A shuffled cycle would not do: its last picks could be worked out from the rest.
    """
    index = (day - ARCHIVE_START).days
    if index < 0:
        # A server whose clock is wrong must not give away the picks of real days.
        name, index = f"{name}:before", -index
    return _picks(secret, name, choices, (index // _DAYS_AT_A_TIME + 1) * _DAYS_AT_A_TIME)[index]


@lru_cache(maxsize=32)
def _picks(secret: bytes, name: str, choices: int, days: int) -> tuple[int, ...]:
    rested = list(range(choices))
    picks: list[int] = []
    for index in range(days):
        if index > REST_DAYS:
            rested.append(picks[index - REST_DAYS - 1])
        picks.append(rested.pop(secret_number(secret, f"{name}:{index}") % len(rested)))
    return tuple(picks)
