"""A bot that was written before there were tournaments or lobbies needs only its match's id."""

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


async def play_as_first_bot(stack, folder, token, match_id):
    first_release.unpack(CHECKOUT, folder)
    path = os.pathsep.join(str(folder / each) for each in first_release.PACKAGE_FOLDERS)
    bot = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", Path(__file__).with_name("first_bot.py")),
        *(stack.url, token, match_id),
        stdout=asyncio.subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": path},
    )
    try:
        output, _ = await asyncio.wait_for(bot.communicate(), WAIT_S)
    finally:
        if bot.returncode is None:
            bot.kill()
    return json.loads(output)


async def test_the_first_releases_client_plays_a_round_and_reads_the_lists(new_stack, tmp_path):
    stack = new_stack()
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

        seen = await play_as_first_bot(stack, tmp_path, me.token, match_id)
        standings = (await host.tournament(made.id)).standings
    (score,) = (row.rounds[0].score for row in standings if row.player.id == me.id)
    assert seen == {
        "status": "finished",
        "score": score,
        "listed": [[match_id, score]],
        "played": [1],
        "replayed": True,
        "format": 2,
    }


async def test_the_first_releases_client_plays_a_fair_best_of_three_in_a_changed_lobby(
    new_stack, tmp_path
):
    stack = new_stack()
    async with Client(stack.url) as old, Client(stack.url) as host, Client(stack.url) as guest:
        me, _, invited = [await each.register() for each in (old, host, guest)]
        terms = {"start": "manual", "view": "fair", "best_of": 3, "invite": [me.id, invited.id]}
        made = await host.create_match("unsaid", seats=4, **terms)
        await guest.decline(made.id)
        for each in (old, guest):
            await each.join(made.id)
        await host.leave(made.id)
        await old.start(made.id)
        stack.skip_countdown()
        async with guest.connect(made.id) as live:
            await live.can_move()
            await live.resign()
        seen = await play_as_first_bot(stack, tmp_path, me.token, made.id)
        result = await old.match(made.id)
    assert (seen["status"], seen["score"]) == ("finished", result.seats[0].score)
    assert result.series.wins == [1, 0]
