"""Which game workers are alive, and which of them a key goes to.

Two processes may disagree for a moment. That costs reads and conflicts, and nothing else.
"""

from hashlib import blake2b
from time import monotonic

from ..contracts import subjects
from ..contracts.ids import is_id
from .bus import Bus, Message

HEARTBEAT_S = 0.5
SILENCE_S = 2.0
MAX_WORKERS = 1024
_LEAVING = "-"


def announce(bus: Bus, worker_id: str, *, leaving: bool = False) -> None:
    bus.post(subjects.WORKERS, f"{_LEAVING if leaving else ''}{worker_id}".encode())


class Workers:
    def __init__(self) -> None:
        self._heard: dict[str, float] = {}

    async def listen(self, bus: Bus) -> None:
        await bus.subscribe(subjects.WORKERS, self._hear)

    def _hear(self, message: Message) -> None:
        text = message.data.decode()
        if text.startswith(_LEAVING):
            self.drop(text.removeprefix(_LEAVING))
        elif is_id(text):
            now = monotonic()
            self._heard = {w: at for w, at in self._heard.items() if at > now - SILENCE_S}
            if len(self._heard) < MAX_WORKERS:
                self._heard[text] = now

    def drop(self, worker_id: str) -> None:
        """Route round a worker until it is heard again."""
        self._heard.pop(worker_id, None)

    def any_alive(self) -> bool:
        return any(at > monotonic() - SILENCE_S for at in self._heard.values())

    def owner(self, key: str) -> str | None:
        """Rendezvous hashing: when a worker comes or goes, only its own keys move."""
        if len(self._heard) <= 1:
            return next(iter(self._heard), None)
        return max(self._heard, key=lambda w: blake2b(f"{w}{key}".encode(), digest_size=8).digest())
