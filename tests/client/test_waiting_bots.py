"""A bot that waits for races with one `async for`."""

import asyncio
import contextlib
import sys

import pytest

from tests.client.manual import examples
from tests.gateway.clients import WAIT_S, until
from wordrace.client import Client, NewRound
from wordrace_shared.wire.standings import RatingBoard


@contextlib.asynccontextmanager
async def running(source, url, folder):
    (folder / "bot.py").write_text(source)
    bot = await asyncio.create_subprocess_exec(
        sys.executable, folder / "bot.py", url, stdout=asyncio.subprocess.PIPE
    )
    try:
        yield bot
    finally:
        if bot.returncode is None:
            bot.kill()
        await bot.wait()


async def test_one_loop_gives_challenges_rematches_and_rounds_and_declines_the_rest(new_stack):
    stack = new_stack(gateways=2)
    async with Client(stack.urls[0]) as bot, Client(stack.urls[1]) as ann:
        me, _ = await bot.register(bot=True), await ann.register()
        begun = await ann.create_match("unsaid", pace="anytime", invite=[me.id])
        await bot.join(begun.id)
        await until(lambda: has_open_games(bot))
        given = asyncio.Queue()

        async def wait_for_races():
            async for match_id in bot.races("unsaid"):
                await given.put(match_id)

        async def next_race():
            return await asyncio.wait_for(given.get(), WAIT_S)

        waiting = asyncio.create_task(wait_for_races())
        assert await next_race() == begun.id
        (online,) = await until(ann.online_bots)
        assert (online.player.name, online.games) == (me.name, ["unsaid"])

        other_game = await ann.create_match("suit_spell", invite=[me.id])
        async with ann.connect(other_game.id) as live:
            assert [each.id for each in (await live.result()).declined] == [me.id]
        lobby = await ann.create_match("unsaid", invite=[me.id], start="manual")
        async with ann.connect(lobby.id) as live:
            await live.until(lambda match: len(match.seats) == 2)
            assert given.empty()
            await ann.start(lobby.id)
            assert await next_race() == lobby.id
            stack.advance(300)
            await live.result()
        assert (await ann.rematch(lobby.id)).invited[0].id == me.id
        again = (await ann.match(lobby.id)).next_match_id
        async with ann.connect(again) as live:
            await live.until(lambda match: len(match.seats) == 2)
        await ann.start(again)
        assert await next_race() == again

        club = await ann.create_club("Bots welcome")
        await bot.join_club(club.code)
        made = await ann.create_tournament(club.id, [NewRound("unsaid")])
        await ann.join_tournament(made.id)
        async with ann.follow(made.id) as live:
            await live.until(lambda tournament: len(tournament.standings) == 2)
        await ann.start_round(made.id, 1)
        assert await next_race() == (await bot.tournament(made.id)).match_id

        waiting.cancel()
        await asyncio.gather(waiting, return_exceptions=True)

        async def offline():
            return not await ann.online_bots()

        await until(offline)


async def has_open_games(client):
    return (await client.get("/me/games", dict, state="open"))["matches"]


@pytest.mark.long
async def test_the_manuals_waiting_bot_answers_a_challenge(new_stack, tmp_path):
    stack = new_stack()
    async with running(examples("bots.md")[2], stack.url, tmp_path), Client(stack.url) as ann:
        await ann.register()
        (online,) = await until(ann.online_bots)
        match = await ann.create_match("unsaid", pace="anytime", invite=[online.player.id])
        async with ann.connect(match.id) as live:
            await live.resign()
            assert (await live.result()).seats[1].score > 0


@pytest.mark.long
async def test_the_simulators_bot_plays_a_real_race(new_stack, tmp_path):
    stack = new_stack()
    source = examples("sim.md")[0].replace('bots=["adept"]', 'bots=["adept"], listed=True')
    async with running(source, stack.url, tmp_path) as bot, Client(stack.url) as spectator:

        async def on_air():
            return (await spectator.get("/live", dict))["matches"]

        async with spectator.connect((await until(on_air))[0]["id"]) as live:
            await live.until(lambda match: match.seats[0].finished and match.seats[1].moves)
            stack.advance(240)
            result = await live.result()
        output, _ = await bot.communicate()
    assert f"Beamer: {result.seats[0].score}" in output.decode()
    assert result.seats[0].moves == 60


async def test_bots_are_rated_in_their_own_table(new_stack):
    stack = new_stack()
    async with Client(stack.url) as first, Client(stack.url) as second:
        ids = [(await each.register(bot=True)).id for each in (first, second)]
        match, _ = await asyncio.gather(*(each.quick_match("unsaid") for each in (first, second)))
        stack.skip_countdown()
        for each in (first, second):
            async with each.connect(match.id) as live:
                await live.can_move()
                await live.drop(0)
        stack.advance(240)

        async def table(pool):
            return (await first.get("/ratings/unsaid/easy", RatingBoard, pool=pool)).entries

        entries = await until(lambda: table("bots"))
        assert {each.player.id: each.player.bot for each in entries} == dict.fromkeys(ids, True)
        assert await table(None) == await table("people") == []
