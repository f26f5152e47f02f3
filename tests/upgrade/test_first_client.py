"""A bot that was written before there were tournaments needs only its match's id."""

import asyncio
import json
import os
import sys
from pathlib import Path

import pytest

from tests.gateway.clients import WAIT_S
from tests.support.environment import CHECKOUT
from tests.upgrade import first_release
from wordrace.client import Client, NewRound

pytestmark = pytest.mark.long


async def test_the_first_releases_client_plays_a_round_and_reads_the_lists(new_stack, tmp_path):
    stack = new_stack()
    first_release.unpack(CHECKOUT, tmp_path)
    path = os.pathsep.join(str(tmp_path / folder) for folder in first_release.PACKAGE_FOLDERS)
    async with Client(stack.url) as old, Client(stack.url) as host:
        me, _ = await old.register(bot=True), await host.register()
        club = await host.create_club("Old hands", public=True)
        made = await host.create_tournament(club.id, [NewRound("unsaid")])
        await old.join_club(club.code)
        for each in (old, host):
            await each.join_tournament(made.id)
        hosts_match = (await host.start_round(made.id, 1)).match_id
        match_id = (await old.tournament(made.id)).match_id
        stack.advance(5)
        async with host.connect(hosts_match) as live:
            await live.can_move()
            await live.resign()

        bot = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", Path(__file__).with_name("first_bot.py")),
            *(stack.url, me.token, match_id),
            stdout=asyncio.subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": path},
        )
        try:
            output, _ = await asyncio.wait_for(bot.communicate(), WAIT_S)
        finally:
            if bot.returncode is None:
                bot.kill()
        standings = (await host.tournament(made.id)).standings
    (score,) = (row.rounds[0].score for row in standings if row.player.id == me.id)
    assert json.loads(output) == {
        "status": "finished",
        "score": score,
        "listed": [[match_id, score]],
        "played": [1],
        "replayed": True,
        "format": 2,
    }
