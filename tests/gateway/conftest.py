import pytest

from tests.gateway.clients import Client


@pytest.fixture
def stranger(stack):
    return Client(stack.url)


@pytest.fixture
async def ann(stranger):
    return await stranger.register()


@pytest.fixture
async def bob(stranger):
    return await stranger.register()
