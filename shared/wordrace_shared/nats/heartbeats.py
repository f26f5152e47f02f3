"""Which game workers are alive, what time it is for each, and which of them a key goes to.

Two processes may disagree for a moment. That costs reads and conflicts, and nothing else.
A heartbeat's body is only the worker's id, since every release reads it. The rest is in headers.
"""

import asyncio
import contextlib
import json
from collections.abc import Callable
from hashlib import blake2b
from time import monotonic
from typing import NamedTuple

import msgspec

from ..contracts import formats, subjects
from ..contracts.condition import Storage
from ..contracts.formats import Formats
from ..contracts.ids import is_id
from ..runtime.clock import system_clock
from .bus import Bus, Message

HEARTBEAT_S = 0.5
SILENCE_S = 2.0
MAX_WORKERS = 1024
CLOCK_READINGS = 20
MAX_KNOWN_OWNERS = 100_000
_LEAVING = "-"
_TIME = "Wordrace-Time"
_FORMATS = "Wordrace-Formats"
_STORAGE = "Wordrace-Storage"
_BATCHES = "Wordrace-Batches"


def announce(
    bus: Bus, worker_id: str, storage: Storage | None = None, *, leaving: bool = False
) -> None:
    body = f"{_LEAVING if leaving else ''}{worker_id}".encode()
    headers = {_TIME: str(system_clock()), _FORMATS: formats.NEWEST.label, _BATCHES: "1"}
    if storage is not None:
        # A header must be ASCII, and msgspec wouldn't escape the letters of a folder's name.
        headers[_STORAGE] = json.dumps(msgspec.to_builtins(storage))
    bus.post(subjects.WORKERS, body, headers=headers)


class _Heartbeat(NamedTuple):
    heard_at_s: float
    # How far the worker's clock is ahead of ours. Delay on the way makes a reading too low, so this
    # is the highest of the last few. What error is left only makes a command expire a little early.
    ahead_ms: int
    readings_ms: tuple[int, ...]
    formats: Formats
    # Still as JSON, since it comes far more often than it is asked for.
    storage: str
    takes_batches: bool


class Workers:
    def __init__(self) -> None:
        self._latest: dict[str, _Heartbeat] = {}
        # Or a move would cost a hash for each worker.
        self._owners: dict[str, str] = {}
        # Called when a worker has come or gone.
        self.on_change: Callable[[], None] = lambda: None

    async def listen(self, bus: Bus) -> None:
        await bus.subscribe(subjects.WORKERS, self._hear)

    def _hear(self, message: Message) -> None:
        text, headers = message.data.decode(), message.headers or {}
        if text.startswith(_LEAVING):
            self.drop(text.removeprefix(_LEAVING))
        elif is_id(text):
            for silent in [w for w in self._latest if not self.heard(w)]:
                self.drop(silent)
            if text in self._latest or len(self._latest) < MAX_WORKERS:
                reading = int(headers[_TIME]) - system_clock() if _TIME in headers else 0
                earlier = self._latest[text].readings_ms if text in self._latest else ()
                readings = (*earlier, reading)[-CLOCK_READINGS:]
                known = formats.from_label(headers.get(_FORMATS))
                storage = headers.get(_STORAGE, "")
                self._latest[text] = _Heartbeat(
                    monotonic(), max(readings), readings, known, storage, _BATCHES in headers
                )
                if not earlier:
                    self._changed()

    def drop(self, worker_id: str) -> None:
        """Route round a worker until it is heard again."""
        if self._latest.pop(worker_id, None):
            self._changed()

    def _changed(self) -> None:
        self._owners.clear()
        self.on_change()

    def takes_batches(self, worker_id: str) -> bool:
        """One of an earlier release doesn't."""
        beat = self._latest.get(worker_id)
        return beat is not None and beat.takes_batches

    def heard(self, worker_id: str, within_s: float = SILENCE_S) -> bool:
        beat = self._latest.get(worker_id)
        return beat is not None and beat.heard_at_s > monotonic() - within_s

    def any_alive(self) -> bool:
        return any(map(self.heard, self._latest))

    async def wait_for_any(self) -> None:
        """A worker can answer a new listener before its next heartbeat. Gives up on silence."""
        give_up_at_s = monotonic() + SILENCE_S
        while not self.any_alive() and monotonic() < give_up_at_s:
            await asyncio.sleep(HEARTBEAT_S / 10)

    def formats(self) -> list[Formats]:
        """What each live worker can read and write."""
        return [beat.formats for worker, beat in self._latest.items() if self.heard(worker)]

    def storages(self) -> list[Storage]:
        """What each live worker sees of the log's room. One of an earlier release says nothing."""
        found = []
        for worker, beat in self._latest.items():
            if self.heard(worker):
                with contextlib.suppress(ValueError, msgspec.ValidationError):
                    found.append(msgspec.convert(json.loads(beat.storage), Storage))
        return found

    def time_ms(self, worker_id: str | None) -> int:
        """The time on that worker's machine, or on this one if the worker is unknown."""
        beat = self._latest.get(worker_id or "")
        return system_clock() + (beat.ahead_ms if beat else 0)

    def owner(self, key: str) -> str | None:
        """Rendezvous hashing: when a worker comes or goes, only its own keys move."""
        if len(self._latest) <= 1:
            return next(iter(self._latest), None)
        owner = self._owners.get(key)
        if owner is None:
            if len(self._owners) >= MAX_KNOWN_OWNERS:
                self._owners.clear()
            owner = self._owners[key] = max(
                self._latest, key=lambda w: blake2b(f"{w}{key}".encode(), digest_size=8).digest()
            )
        return owner
