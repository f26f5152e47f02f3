"""What a backup can learn of the log as it reads it, in constant memory and with no replay."""

from collections import Counter
from collections.abc import Mapping
from typing import Self

import asyncpg

from wordrace.backup import messages
from wordrace_leaderboard.ingest import accepted
from wordrace_leaderboard.ingest.accepted import Accepted
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.condition import Trouble
from wordrace_shared.contracts.events import DamagedEntry, decode_entry
from wordrace_shared.contracts.losses import (
    DATA_DAMAGED,
    DATA_LOST,
    MAX_NAMED,
    RESTORE,
    counted,
    some_of,
)
from wordrace_shared.nats.bus import Bus
from wordrace_shared.nats.streams import StreamState


class EntryAudit:
    """It must see every entry of each partition, in order. It adds to `find_losses`."""

    def __init__(self, states: Mapping[str, StreamState], known: Mapping[str, Accepted]) -> None:
        self._known = known
        self._seen: Counter[str] = Counter()
        self._unreadable = 0
        self._first_unreadable: list[str] = []
        self._states = dict(states)

    @classmethod
    async def start(cls, bus: Bus, database: asyncpg.Connection) -> Self:
        return cls(await messages.log_states(bus), await accepted.read(database))

    def expect(self, stream: str, state: StreamState) -> None:
        """The stream is read as far as this, and new entries mustn't make up for lost ones."""
        self._states[stream] = state

    def see(self, subject: str, body: bytes) -> None:
        _, _, partition, key = subject.split(".")
        stream = subjects.log_stream(int(partition))
        self._seen[stream] += 1
        known = self._known.get(stream, Accepted())
        if self._seen[stream] <= known.through - known.gone:
            return
        try:
            decode_entry(body)
        except DamagedEntry:
            self._unreadable += 1
            self._first_unreadable = [*self._first_unreadable, key][:MAX_NAMED]

    def troubles(self) -> list[Trouble]:
        found = []
        withheld = {name: count for name in self._states if (count := self._withheld(name)) > 0}
        if withheld:
            entries = counted(sum(withheld.values()), "entry", "entries")
            what = f"NATS counted {entries} that it couldn't read, in {some_of([*withheld])}"
            found.append(Trouble(DATA_LOST, f"Data is lost: {what}. {RESTORE}"))
        if self._unreadable:
            entries = counted(self._unreadable, "entry", "entries")
            keys = some_of(self._first_unreadable, self._unreadable)
            detail = f"This release can't make sense of {entries} of the log, under {keys}."
            found.append(Trouble(DATA_DAMAGED, f"{detail} {RESTORE}"))
        return found

    def _withheld(self, stream: str) -> int:
        """Holes that NATS admitted to are left to `find_losses`."""
        state, gone = self._states[stream], self._known.get(stream, Accepted()).gone
        return min(state.messages, state.last_seq - gone) - self._seen[stream]
