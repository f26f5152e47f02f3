"""What a check has found. It counts everything, and keeps the first few of each kind."""

from collections import Counter, defaultdict
from enum import Enum

MAX_LISTED = 50
MAX_REASON_CHARS = 200


class Verdict(Enum):
    LOST = "Lost, wholly or in part"
    DAMAGED = "Stored, but can't be replayed"
    UNTIMED = "Open, but the reminder of its deadline is lost"
    TABLES = "Whole in the log, but wrong in the leaderboards' tables"
    ACCEPTED = "Still unreadable, after a loss that was accepted"


class Findings:
    def __init__(self) -> None:
        self.counts: Counter[Verdict] = Counter()
        self._listed: dict[Verdict, list[str]] = defaultdict(list)

    def add(self, verdict: Verdict, what: str, why: str) -> None:
        self.counts[verdict] += 1
        if self.counts[verdict] <= MAX_LISTED:
            # A reason may quote a damaged entry, which may hold anything.
            shown = why[:MAX_REASON_CHARS].encode("unicode_escape").decode().rstrip(".")
            self._listed[verdict].append(f"  {what}: {shown}.")

    def paragraphs(self) -> list[str]:
        made = []
        for verdict in Verdict:
            if count := self.counts[verdict]:
                more = [f"  and {count - MAX_LISTED:,} more."] if count > MAX_LISTED else []
                lines = [f"{verdict.value} ({count:,}):", *self._listed[verdict], *more]
                made.append("\n".join(lines))
        return made
