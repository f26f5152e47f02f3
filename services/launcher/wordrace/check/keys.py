"""Judges one key of the log: replays its entries, and compares them with the tables."""

from typing import NamedTuple

from wordrace.check.findings import Verdict
from wordrace.check.spool import Entries, Projected
from wordrace.check.tables import projected
from wordrace_game.verify.stored import Replay
from wordrace_leaderboard.projections.writer import States, matters
from wordrace_shared.contracts.events import DamagedEntry, Entry, decode_entry
from wordrace_shared.log.interface import LostEntries


class Partition(NamedTuple):
    """`projected_to` and `accepted_to` are sequences. `lossy` is for a loss not yet accepted."""

    projected_to: int
    accepted_to: int
    lossy: bool


class Fault(NamedTuple):
    verdict: Verdict
    why: str


class Judged(NamedTuple):
    fault: Fault | None
    last_sequence: int


def none_left(known: Projected) -> Fault:
    return Fault(Verdict.LOST, f"the log has none of it, and {_as_known(known)}")


def _as_known(known: Projected) -> str:
    return f"the tables have it as {known.status} at entry {known.number}"


def judge(
    key: str, entries: Entries, replay: Replay, known: Projected | None, partition: Partition
) -> Judged:
    comparison, sequence, number = _Comparison(key, known, partition), 0, 0
    for sequence, body in entries:
        entry = None
        try:
            entry = decode_entry(body)
            replay.add(entry)
        except DamagedEntry as damage:
            gap = isinstance(damage, LostEntries)
            why = str(damage) if entry else f"entry {number + 1} can't be read: {damage}"
            verdict = Verdict.LOST if gap else Verdict.DAMAGED
            if (gap or not entry) and sequence <= partition.accepted_to and not partition.lossy:
                verdict = Verdict.ACCEPTED
            return Judged(Fault(verdict, why), sequence)
        number = entry.number
        comparison.add(sequence, entry)
    if known and known.number > number:
        why = f"the log ends at entry {number}, and {_as_known(known)}"
        return Judged(Fault(Verdict.LOST, why), sequence)
    return Judged(comparison.fault(), sequence)


class _Comparison:
    """Folds the entries as the leaderboard service does, as far as the tables have got."""

    def __init__(self, key: str, known: Projected | None, partition: Partition) -> None:
        self._key, self._known, self._partition = key, known, partition
        self._states = States({}, {})
        self._folded: Projected | None = None
        self._passed_over = 0
        self._refused = ""

    def add(self, sequence: int, entry: Entry) -> None:
        held = self._known is not None and entry.number <= self._known.number
        if self._refused or not matters(entry):
            return
        if not held and sequence > self._partition.projected_to:
            return
        try:
            self._states.fold(self._key, entry)
        except DamagedEntry as damage:
            self._refused = f"the leaderboards can't take entry {entry.number}: {damage}"
            return
        state = self._states.matches.get(self._key) or self._states.tournaments.get(self._key)
        if state is None:
            return
        if not held:
            self._passed_over = self._passed_over or entry.number
        elif self._known and entry.number == self._known.number:
            self._folded = projected(self._key, state)

    def fault(self) -> Fault | None:
        known, lossy = self._known, self._partition.lossy
        if self._refused:
            return Fault(Verdict.DAMAGED, self._refused)
        if known and known != self._folded:
            if lossy:
                return Fault(Verdict.LOST, f"it has been written over, and {_as_known(known)}")
            return Fault(Verdict.TABLES, f"its row isn't what entries 1 to {known.number} make")
        # After a rewind, new entries have sequences that the tables seem to have passed.
        if self._passed_over and not lossy:
            return Fault(Verdict.TABLES, f"the tables lack entry {self._passed_over}")
        return None
