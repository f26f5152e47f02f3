"""What a worker sends: in a batch to each process that takes batches, and otherwise one by one."""

from wordrace_shared.nats.batches import Batcher, fits
from wordrace_shared.nats.bus import Bus


class Outbox:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._batcher = Batcher(bus, "", lambda address, batch, _: bus.post(address, batch))

    def send(self, address: str, subject: str, data: bytes) -> None:
        """With no address, it is published on the subject."""
        if address and fits(data):
            self._batcher.add(address, subject, data)
        elif subject:
            self._bus.post(subject, data)
