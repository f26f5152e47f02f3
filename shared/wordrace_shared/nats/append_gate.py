"""What one connection's appends have run into, and which of them are to be refused unsent.

`streams.store` reports here and obeys. Only a game worker's `StorageWatch` ever closes the gate.
"""

import asyncio

from ..contracts.condition import LOG_FULL
from ..contracts.errors import Refusal


def log_full() -> Refusal:
    return Refusal(503, LOG_FULL, "The server's log is full. Tell its host, and try later.")


def family_of(subject: str) -> str:
    """What all the subjects of one stream begin with."""
    return subject.rpartition(".")[0]


class AppendGate:
    def __init__(self) -> None:
        self.closed_to_all = False
        self.closed_to: set[str] = set()
        # Set by every append that fails for want of room, or gets no answer.
        self.failed = asyncio.Event()
        # What NATS said when it last had no room for any stream.
        self.out_of_room = ""
        # For each family, the size of the last message that its stream's own limit kept out.
        self.over_limit_bytes: dict[str, int] = {}

    def check(self, subject: str) -> None:
        if self.closed_to_all or (self.closed_to and family_of(subject) in self.closed_to):
            raise log_full()
