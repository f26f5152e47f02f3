"""Many small messages as one. A batch holds what was ready in one turn of the event loop.

Nothing waits for a batch to fill: it leaves when a lone message would have.
"""

from collections.abc import Callable

import msgspec
from msgspec import Struct

from .bus import Bus

# A batch leaves once it holds this much. With one more item it is still far below NATS's limit.
FULL_BYTES = 128 * 1024

# A subject and a body. For a command, the subject is where its reply goes.
Item = tuple[str, bytes]


class Batch(Struct, array_like=True, gc=False):
    # Where its sender takes batches in return, if it does.
    sender: str
    items: list[Item]


_encode = msgspec.msgpack.Encoder().encode
decode_batch = msgspec.msgpack.Decoder(Batch).decode


def is_batch(data: bytes) -> bool:
    """Anything else on the same subject is JSON. A short array starts so in MessagePack."""
    return b"\x90" <= data[:1] <= b"\x9f"


def fits(data: bytes) -> bool:
    return len(data) < FULL_BYTES


class Batcher:
    """`send` is given each batch's subject, its bytes and its items."""

    def __init__(
        self, bus: Bus, sender: str, send: Callable[[str, bytes, list[Item]], None]
    ) -> None:
        self._bus, self._sender, self._send = bus, sender, send
        self._open: dict[str, list[Item]] = {}
        self._size_bytes = 0

    def add(self, to: str, subject: str, data: bytes) -> None:
        """The data must be something that `fits`."""
        if items := self._open.get(to):
            items.append((subject, data))
        else:
            if not self._open:
                self._bus.before_sending(self._close)
            self._open[to] = [(subject, data)]
        self._size_bytes += len(subject) + len(data)
        if self._size_bytes >= FULL_BYTES:
            self._close()

    def _close(self) -> None:
        batches, self._open, self._size_bytes = self._open, {}, 0
        for to, items in batches.items():
            self._send(to, _encode(Batch(self._sender, items)), items)
