"""The bus comes back from a reset at any moment. These run on uvloop, as the services do."""

import asyncio
import contextlib
import socket
import struct

import uvloop

from tests.faults.wires import Proxy, Wire
from wordrace_shared.contracts.errors import NoReply
from wordrace_shared.nats.bus import Bus

NO_LINGER = struct.pack("ii", 1, 0)


class ResettingWire(Wire):
    """While `greetings_to_spoil` is above 0, a connection is reset just behind NATS's greeting."""

    greetings_to_spoil = 0

    def reset(self):
        for end in self.ends:
            if not end.transport.is_closing():
                raw = end.transport.get_extra_info("socket")
                raw.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, NO_LINGER)
        self.cut()
        self.mend()

    def trips(self, direction, data):
        if self.greetings_to_spoil and data.startswith(b"INFO"):
            self.greetings_to_spoil -= 1
            asyncio.get_running_loop().call_soon(self.reset)
        return False


@contextlib.asynccontextmanager
async def bus_by_proxy(stack, greetings_to_spoil=0):
    wire = ResettingWire("bus", "nats", stack.nats.port)
    wire.greetings_to_spoil = greetings_to_spoil
    async with Proxy(wire) as proxy, asyncio.timeout(60):
        url = stack.nats_url.replace(f":{stack.nats.port}", f":{proxy.port}")
        async with Bus(url, "test") as bus:
            yield bus, wire


async def serve_echo(bus, subject):
    await bus.subscribe(subject, lambda message: bus.post(message.reply, message.data))


async def echo(bus, subject):
    while True:
        with contextlib.suppress(NoReply):
            return await bus.request(subject, b"hello", timeout_s=0.2)


def test_a_reset_in_a_burst_of_messages_and_subscriptions_is_survived(stack):
    async def burst(bus, turn):
        for tick in range(12):
            bus.post("noise", b"")
            if turn >= 4:
                await serve_echo(bus, f"echo.{turn}.{tick}")
            await asyncio.sleep(0)

    async def run():
        async with bus_by_proxy(stack) as (bus, wire):
            await serve_echo(bus, "echo")
            for turn in range(8):
                assert await echo(bus, "echo") == b"hello"
                bursting = asyncio.gather(burst(bus, turn), burst(bus, turn % 4))
                for _ in range(turn % 4):
                    await asyncio.sleep(0)
                wire.reset()
                await bursting
            for subject in (f"echo.{turn}.{tick}" for turn in range(4, 8) for tick in range(12)):
                assert await echo(bus, subject) == b"hello"

    uvloop.run(run())


def test_a_reset_in_the_handshake_is_survived(stack):
    async def run():
        async with bus_by_proxy(stack, greetings_to_spoil=2) as (bus, wire):
            await serve_echo(bus, "echo")
            wire.greetings_to_spoil = 2
            wire.reset()
            assert await echo(bus, "echo") == b"hello"
            assert wire.greetings_to_spoil == 0

    uvloop.run(run())


def test_what_is_sent_on_a_stalled_connection_arrives_in_order_once_it_flows(stack):
    async def run():
        async with bus_by_proxy(stack) as (bus, wire), Bus(stack.nats_url, "test") as reader:
            heard = asyncio.Queue()
            await reader.subscribe("stalled", lambda message: heard.put_nowait(message.data[:4]))
            await reader.flush()
            wire.stall()
            for number in range(400):
                bus.post("stalled", b"%04d" % number + bytes(50_000))
                await asyncio.sleep(0)
            wire.flow()
            assert [int(await heard.get()) for _ in range(400)] == list(range(400))

    uvloop.run(run())
