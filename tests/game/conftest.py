import pytest

from tests.game.rig import Rig


@pytest.fixture
async def rig(new_stack):
    stack = new_stack(games=0, gateways=0, leaderboards=0)
    async with Rig(stack.nats_url) as running:
        yield running
