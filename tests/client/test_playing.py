import asyncio
import random
import sys

import pytest

from tests.client.manual import examples
from tests.faults.races import choose_move
from wordrace.client import Client, Drop, Refused, WordraceError
from wordrace.client.frames import MATCH


async def test_the_bot_in_the_manual_plays_a_race_to_its_end(new_stack, tmp_path):
    source = examples("bots.md")[0]
    assert len(source.splitlines()) < 30
    (tmp_path / "bot.py").write_text(source)
    stack = new_stack(leaderboards=0)
    bot = await asyncio.create_subprocess_exec(
        sys.executable, tmp_path / "bot.py", stack.url, stdout=asyncio.subprocess.PIPE
    )
    try:
        match_id = (await bot.stdout.readline()).decode().strip().rpartition("/")[2]
        async with Client(stack.url) as spectator, spectator.connect(match_id) as live:
            stack.skip_countdown()
            await live.until(lambda match: match.seats[0].finished and match.seats[1].moves)
            stack.advance(live.match.clock_s)  # The house bot takes its time.
            result = await live.result()
        output, _ = await bot.communicate()
    finally:
        if bot.returncode is None:
            bot.kill()
    ours = result.seats[0]
    assert (bot.returncode, result.status, ours.player.bot) == (0, "finished", True)
    assert ours.moves >= 49
    assert f"{ours.place}. Columnist: {ours.score}\n" in output.decode()


async def test_a_quick_match_is_played_watched_and_offered_again(stack, ann, bob):
    first, second = await asyncio.gather(*(each.quick_match("suit_spell") for each in (ann, bob)))
    assert first.id == second.id

    async def play(client):
        async with client.connect(first.id) as live:
            assert await live.can_move()
            cards = choose_move(live.match, live.seat, random.Random(1)).cards
            readout = await client.preview(first.id, cards)
            assert (await live.play(cards)).plays[0].score == readout.score
            assert (await live.hint("vowels")).vowels is not None
            await live.done()
            assert not await live.can_move()

    async def watch():
        async with Client(stack.url) as spectator, spectator.connect(first.id) as live:
            return [match async for match in live]

    seen, *_ = await asyncio.gather(watch(), play(ann), play(bob))
    assert [match.version for match in seen] == sorted(match.version for match in seen)
    assert seen[-1].seed and all(seat.place for seat in seen[-1].seats)
    assert (await ann.rematch(first.id)).id == (await bob.rematch(first.id)).id != first.id


async def test_updates_add_up_to_the_servers_match_and_leave_old_ones_alone(ann):
    match = await ann.create_match("unsaid", "endless")
    async with ann.connect(match.id) as live:
        before = live.match
        await asyncio.gather(live.hold(), live.drop(0), live.hint(), live.drop(6, held=True))
        assert live.seat.moves == 4
        assert live.match == await ann.match(match.id)
        assert before == match


async def test_a_creator_starts_a_race_early_or_calls_it_off(ann, bob):
    early, unwanted = [await ann.create_match("unsaid", seats=3) for _ in range(2)]
    await bob.join(early.id)
    assert (await ann.start(early.id)).status == "countdown"
    async with ann.connect(unwanted.id) as live:
        await ann.withdraw(unwanted.id)
        assert not await live.can_move()


async def test_a_refused_move_spends_nothing_and_the_next_one_works(ann):
    match = await ann.create_match("unsaid", "endless")
    async with ann.connect(match.id) as live:
        with pytest.raises(Refused, match="slot_empty"):
            await live.drop(0, held=True)
        with pytest.raises(Refused, match="bad_request"):
            await live.drop(7)
        with pytest.raises(Refused):
            await live.send(Drop(1, 0))
        assert (await live.drop(0)).moves == 1


async def test_a_spectator_has_no_move_to_make(ann, bob):
    match = await bob.create_match("unsaid", "endless")
    async with ann.connect(match.id) as live:
        with pytest.raises(Refused, match="not_seated"):
            await live.drop(0)


@pytest.mark.parametrize("match_id", ["nosuchmatch", "../me", ""])
async def test_an_unknown_match_is_refused_at_once(bob, match_id):
    with pytest.raises(Refused, match="unknown_match"):
        await bob.match(match_id)
    with pytest.raises(Refused, match="unknown_match"):
        async with bob.connect(match_id):
            pass


async def test_a_wrong_token_is_refused_at_once(stack, bob):
    match = await bob.create_match("unsaid", "endless")
    async with Client(stack.url, "wrong") as client:
        with pytest.raises(Refused, match="unauthorized"):
            await client.match(match.id)
        with pytest.raises(Refused, match="unauthorized"):
            async with client.connect(match.id):
                pass


async def test_an_address_that_is_not_the_apis_gets_a_clear_error(stack):
    with pytest.raises(ValueError, match="whole address"):
        Client("localhost:8000")
    async with Client(f"{stack.url}/rules") as client:
        with pytest.raises(WordraceError, match="Check the address"):
            await client.get("/today", dict)


def test_a_later_releases_frames_and_fields_are_passed_over():
    assert MATCH.read('{"type": "confetti", "n": "many"}') is None
    assert MATCH.read('{"type": "ack", "n": 4, "took_ms": 2}').n == 4
    for broken in ('{"type": "ack"}', "[]", "<html>", b"\xff"):
        with pytest.raises(WordraceError, match="bad_reply"):
            MATCH.read(broken)
