import pytest

from tests.faults.wires import Proxy, Wire
from wordrace.client import Client


@pytest.fixture
def wire(stack):
    return Wire("client", "gateway", stack.gateways[0].port)


@pytest.fixture
async def proxy(wire):
    async with Proxy(wire) as listening:
        yield listening


@pytest.fixture
async def ann(proxy):
    """A player whose connections can be cut."""
    async with Client(proxy.url) as client:
        await client.register()
        yield client


@pytest.fixture
async def bob(stack):
    async with Client(stack.url) as client:
        await client.register()
        yield client
