"""The words in which every service and command tells the host that data is lost."""

from collections.abc import Sequence

DATA_LOST = "data_lost"
DATA_DAMAGED = "data_damaged"
PLAYERS_LOST = "players_lost"
PROJECTION_HALTED = "projection_halted"
SECRET_LOST = "secret_lost"

# In the state stream. It is set when a new secret had to be made for a log that is not new.
SECRET_LOST_KEY = "secretlost"

RESTORE = "Restore the last good backup with `wordrace restore`. `wordrace check` says more."
MAX_NAMED = 10


def counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"


def some_of(names: Sequence[str], total: int = 0) -> str:
    """`total` is how many there are, if `names` holds only the first."""
    shown = names[:MAX_NAMED]
    more = (total or len(names)) - len(shown)
    return ", ".join(shown) + (f" and {more:,} more" if more else "")
