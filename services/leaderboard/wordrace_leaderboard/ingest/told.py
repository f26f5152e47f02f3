"""What workers' digests have said of one partition, and how far that reaches with no gap."""

from time import monotonic

from wordrace_shared.log.digests import Part
from wordrace_shared.nats.streams import Stored

# Another worker's digest should have filled a gap by then.
GAP_S = 0.5
# Beyond this much, what was told is dropped, and read from the log instead.
MAX_BYTES = 2 * 1024 * 1024
_SEQUENCE_BYTES = 100


class Told:
    """Every sequence up to `passed` has been given out, or is a mere move."""

    def __init__(self, passed: int) -> None:
        self.passed = passed
        # None for a mere move.
        self._ahead: dict[int, Stored | None] = {}
        self._whole_bytes = 0
        self._highest = self._owed = 0
        self._owed_since_s = 0.0

    def add(self, part: Part) -> int:
        """Returns the highest sequence that it names which has been passed already, or 0."""
        told: dict[int, Stored | None] = dict.fromkeys(part.moves)
        for stored in (*part.others, part.last_move):
            if stored:
                told[stored.sequence] = stored
        self.expect(max(told))
        repeated = 0
        if min(told) <= self.passed:
            repeated = max(sequence for sequence in told if sequence <= self.passed)
            told = {sequence: each for sequence, each in told.items() if sequence > self.passed}
        self._ahead |= told
        self._whole_bytes += sum(len(stored.data) for stored in filter(None, told.values()))
        if self._whole_bytes + len(self._ahead) * _SEQUENCE_BYTES > MAX_BYTES:
            self.forget()
        return repeated

    def forget(self) -> None:
        self._ahead, self._whole_bytes = {}, 0

    def expect(self, sequence: int) -> None:
        """The log has reached it."""
        self._highest = max(self._highest, sequence)

    def take(self) -> list[Stored]:
        """The entries that were given whole, up to the first gap."""
        ahead, sequence, whole = self._ahead, self.passed + 1, []
        while sequence in ahead:
            if stored := ahead.pop(sequence):
                whole.append(stored)
                self._whole_bytes -= len(stored.data)
            sequence += 1
        self.passed = sequence - 1
        return whole

    def move_to(self, sequence: int) -> None:
        """The log itself has been read up to here."""
        self.passed, self._owed = sequence, 0
        self._ahead = {each: told for each, told in self._ahead.items() if each > sequence}
        self._whole_bytes = sum(len(stored.data) for stored in filter(None, self._ahead.values()))

    def is_stuck(self) -> bool:
        """Whether a gap has lasted. Ask now and then."""
        if self.passed >= self._owed:
            self._owed, self._owed_since_s = self._highest, monotonic()
        return self.passed < self._owed and monotonic() - self._owed_since_s > GAP_S
