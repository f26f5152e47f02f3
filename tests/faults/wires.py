"""Loopback proxies whose connections can be cut or held up."""

import asyncio
import itertools

from wordrace.local.ports import LOOPBACK


class Wire:
    """The connections from `source` to `destination`, which listens on `port`."""

    def __init__(self, source, destination, port):
        self.source, self.destination, self.port = source, destination, port
        self.ends = set()
        self.connections = 0
        self.tripped = 0
        self._cuts = self._stalls = 0
        self._trap = None

    @property
    def is_cut(self):
        return self._cuts > 0

    @property
    def is_stalled(self):
        return self._stalls > 0

    def cut(self):
        """Resets its connections, and every new one until `mend`."""
        self._cuts += 1
        for end in list(self.ends):
            end.transport.abort()

    def mend(self):
        self._cuts -= 1

    def stall(self):
        """Nothing arrives until `flow`, and then all of it does, late."""
        self._stalls += 1

    def flow(self):
        self._stalls -= 1
        for end in list(self.ends):
            end.forward()

    def cut_at(self, direction, marker=b""):
        """Loses the next "request" or "reply" that holds `marker`, and its connection with it."""
        self._trap = (direction, marker)

    def trips(self, direction, data):
        if self._trap is None or self._trap[0] != direction or self._trap[1] not in data:
            return False
        self._trap = None
        self.tripped += 1
        return True


class _End(asyncio.Protocol):
    """One of a connection's two sockets. It holds what it reads until the other can take it."""

    def __init__(self, direction, on_made):
        self.wire = self.peer = self.transport = None
        self.lost = False
        self._direction, self._on_made = direction, on_made
        self._held = []

    def connection_made(self, transport):
        self.transport = transport
        self._on_made(self)

    def data_received(self, data):
        self._held.append(data)
        self.forward()

    def connection_lost(self, _):
        self.lost = True
        self.forward()

    def forward(self):
        if self.peer is None or (self.wire.is_stalled and not self.wire.is_cut):
            return
        data, self._held = b"".join(self._held), []
        if self.wire.is_cut or (data and self.wire.trips(self._direction, data)):
            self.transport.abort()
            self.peer.transport.abort()
        elif data and not self.peer.transport.is_closing():
            self.peer.transport.write(data)
        if self.lost:
            self.peer.transport.close()
            self.wire.ends.discard(self)


class Proxy:
    """Listens on `port`. Like a load balancer, it tries its wires in turn until one connects."""

    def __init__(self, *wires):
        self._wires = wires
        self._turns = itertools.count()
        self._dialling = set()

    async def __aenter__(self):
        self._server = await asyncio.get_running_loop().create_server(
            lambda: _End("request", self._accepted), LOOPBACK, 0, backlog=1024
        )
        self.port = self._server.sockets[0].getsockname()[1]
        self.url = f"http://{LOOPBACK}:{self.port}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for wire in self._wires:
            wire.cut()
        await asyncio.gather(*self._dialling)

    def _accepted(self, near):
        task = asyncio.create_task(self._dial(near))
        self._dialling.add(task)
        task.add_done_callback(self._dialling.discard)

    async def _dial(self, near):
        first = next(self._turns) % len(self._wires)
        for wire in self._wires[first:] + self._wires[:first]:
            if wire.is_cut:
                continue
            try:
                _, far = await asyncio.get_running_loop().create_connection(
                    lambda: _End("reply", lambda _: None), LOOPBACK, wire.port
                )
            except OSError:
                continue
            wire.connections += 1
            near.peer, far.peer = far, near
            near.wire = far.wire = wire
            wire.ends |= {near, far}
            near.forward()
            far.forward()
            return
        near.transport.abort()
