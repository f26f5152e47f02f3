"""Makes nats-py safe on uvloop.

A write to a connection that has just been reset is ignored by asyncio, and raises RuntimeError
under uvloop. nats-py expects the first. The error would end whichever task was writing, the one
that reconnects among them, and leave a live process that never sends again.
"""

from collections.abc import Iterable

import nats.aio.client
from nats.aio.transport import TcpTransport


class Transport(TcpTransport):
    """A reset is still found, by the next read or drain."""

    def is_idle(self) -> bool:
        """All that was written has gone to the kernel."""
        return self._io_writer is not None and not self._io_writer.transport.get_write_buffer_size()

    def write(self, payload: bytes) -> None:
        if self._io_writer and not self._io_writer.is_closing():
            self._io_writer.write(payload)

    def writelines(self, payload: Iterable[bytes]) -> None:
        if self._io_writer and not self._io_writer.is_closing():
            self._io_writer.writelines(payload)


def install() -> None:
    """nats-py has no setting for its transport."""
    vars(nats.aio.client)["TcpTransport"] = Transport
