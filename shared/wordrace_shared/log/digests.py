"""Tells the leaderboard service what a worker has stored, so that it need not read the moves.

A digest is only a short cut, and any may be lost. It speaks of entries that the log has already
acknowledged, and whatever sequence no digest has named is read from the log.
"""

import asyncio

import msgspec
from msgspec import Raw, Struct

from ..contracts import subjects
from ..nats.bus import Bus
from ..nats.streams import Stored

# Moves alone are in no hurry. Anything else is sent sooner, since somebody may be waiting for it.
MOVES_WAIT_S = 0.2
NEWS_WAIT_S = 0.04
# A digest goes once it holds this much. A longer entry is left for the reader to fetch.
FULL_BYTES = 128 * 1024
_SEQUENCE_BYTES = 9


class Part(Struct, array_like=True, gc=False):
    """Of one partition: the sequences of mere moves, and all other entries whole.

    `last_move` is given whole too, since a cursor needs the fingerprint of where it stands.
    """

    moves: list[int] = []
    others: list[Stored] = []
    last_move: Stored | None = None


_encode = msgspec.msgpack.Encoder().encode
# Each process decodes only the parts of its own partitions.
decode_digest = msgspec.msgpack.Decoder(dict[int, Raw]).decode
decode_part = msgspec.msgpack.Decoder(Part).decode


class DigestWriter:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._parts: dict[int, Part] = {}
        self._size_bytes = 0
        self._epoch = 0
        self._timer: asyncio.TimerHandle | None = None
        self._has_news = False

    def note(
        self, partition: int, sequence: int, subject: str, data: bytes, mere_move: bool
    ) -> None:
        if len(data) > FULL_BYTES:
            return
        if not self._parts:
            self._epoch = self._bus.epoch
            self._send_in(MOVES_WAIT_S)
        part = self._parts.get(partition)
        if part is None:
            part = self._parts[partition] = Part()
        if mere_move:
            part.moves.append(sequence)
            self._size_bytes += _SEQUENCE_BYTES + (0 if part.last_move else len(data))
            part.last_move = Stored(sequence, subject, data)
        else:
            part.others.append(Stored(sequence, subject, data))
            self._size_bytes += _SEQUENCE_BYTES + len(subject) + len(data)
            if not self._has_news:
                self._has_news = True
                self._send_in(NEWS_WAIT_S)
        if self._size_bytes >= FULL_BYTES:
            self._send()

    def _send_in(self, wait_s: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(wait_s, self._send)

    def _send(self) -> None:
        # A server that has been restarted may have lost these, and numbered others the same.
        if self._parts and self._epoch == self._bus.epoch:
            self._bus.post(subjects.DIGESTS, _encode(self._parts))
        self._parts, self._size_bytes, self._has_news = {}, 0, False
