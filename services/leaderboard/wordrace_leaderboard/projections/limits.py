"""What an entry must keep to, so that PostgreSQL can store all that is made from it."""

from wordrace_shared.contracts.events import DamagedEntry

# Wide enough for any real value, and narrow enough that PostgreSQL can store them and their sums.
MAX_AMOUNT = 2**40
MAX_TIME_MS = 2**47


def require(holds: bool, complaint: str) -> None:
    if not holds:
        raise DamagedEntry(complaint)


def require_amounts(*amounts: int) -> None:
    require(all(abs(amount) < MAX_AMOUNT for amount in amounts), "a number is out of range")


def require_time(at_ms: int) -> None:
    require(0 <= at_ms < MAX_TIME_MS, "a time is out of range")
