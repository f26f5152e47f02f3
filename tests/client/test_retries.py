import asyncio
import contextlib

import msgspec
import pytest

from tests.faults.checks import events_of, read_matches
from tests.gateway.clients import until
from wordrace.client import Client, Drop, Move, Unavailable, link
from wordrace_shared.contracts.events import Joined, Moved


async def logged_moves(stack, match_id):
    return [
        msgspec.convert(moved.move, Move)
        for moved in events_of((await read_matches(stack.nats_url))[match_id], Moved)
    ]


async def matches_of(stack, client):
    player_id = (await client.get("/me", dict))["id"]
    return [
        match_id
        for match_id, entries in (await read_matches(stack.nats_url)).items()
        if events_of(entries, Joined)[0].player_id == player_id
    ]


@pytest.mark.parametrize(
    "lost", [("request",), ("reply", b'"ack"')], ids=["before the append", "after the append"]
)
async def test_a_move_counts_once_when_the_connection_is_cut(stack, wire, ann, lost):
    match = await ann.create_match("unsaid", "endless")
    async with ann.connect(match.id) as live:
        wire.cut_at(*lost)
        assert (await live.drop(3)).moves == 1
        assert wire.tripped == 1
        await live.drop(3)
        assert live.match == await ann.match(match.id)
    assert await logged_moves(stack, match.id) == [Drop(0, 3), Drop(1, 3)]


async def test_a_move_that_ends_the_match_succeeds_though_its_ack_is_lost(wire, ann):
    match = await ann.create_match("unsaid", "endless")
    async with ann.connect(match.id) as live:
        await live.drop(0)
        wire.cut_at("reply", b'"ack"')
        assert (await live.resign()).finished
        assert wire.tripped == 1
        assert (await live.result()).status == "finished"


async def test_a_spectator_catches_up_on_what_it_missed(wire, ann, bob):
    match = await bob.create_match("unsaid", "endless")
    async with bob.connect(match.id) as playing, ann.connect(match.id) as watching:
        wire.cut()
        for column in range(3):
            await playing.drop(column)
        await playing.resign()
        assert watching.match.seats[0].moves == 0
        wire.mend()
        assert await watching.result() == await ann.match(match.id)


async def test_a_silent_connection_is_replaced(wire, ann, monkeypatch):
    monkeypatch.setattr(link, "PING_S", 0.2)
    match = await ann.create_match("unsaid", "endless")
    async with ann.connect(match.id) as live:
        before = wire.connections
        wire.stall()
        while wire.connections == before:
            await asyncio.sleep(0.02)
        wire.flow()
        assert (await live.drop(0)).moves == 1


async def test_the_ack_of_an_abandoned_move_is_not_taken_for_the_next(stack, wire, ann):
    match = await ann.create_match("unsaid", "endless")
    async with ann.connect(match.id) as live:
        wire.stall()
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(live.drop(1), 0.1)
        second = asyncio.create_task(live.drop(5))
        await asyncio.sleep(0)
        wire.flow()
        (outcome,) = await asyncio.gather(second, return_exceptions=True)
    # Either may reach the log first, but the second must not be told that it did if it didn't.
    stored = Drop(0, 1) if isinstance(outcome, Exception) else Drop(0, 5)
    assert await logged_moves(stack, match.id) == [stored]


async def test_a_join_whose_reply_is_lost_takes_one_seat(wire, ann, bob):
    match = await bob.create_match("unsaid", seats=4)
    wire.cut_at("reply")
    joined = await ann.join(match.id)
    assert (wire.tripped, joined.you, len(joined.seats)) == (1, 1, 2)


async def test_a_new_match_whose_reply_is_lost_is_not_asked_for_twice(stack, wire, ann):
    wire.cut_at("reply")
    with pytest.raises(Unavailable):
        await ann.create_match("unsaid")
    assert len(await matches_of(stack, ann)) == 1


async def test_a_daily_whose_reply_is_lost_is_asked_for_again(stack, wire, ann):
    wire.cut_at("reply")
    match = await ann.create_match("unsaid", "daily")
    assert wire.tripped == 1
    assert await matches_of(stack, ann) == [match.id]


async def test_a_client_gives_up_when_its_patience_runs_out(proxy, wire, ann):
    match = await ann.create_match("unsaid", "endless")
    async with (
        Client(proxy.url, ann.token, patience_s=1) as hasty,
        contextlib.AsyncExitStack() as held,
    ):

        async def connected():
            with contextlib.suppress(Unavailable):  # A busy machine can outlast its patience too.
                return await held.enter_async_context(hasty.connect(match.id))

        live = await until(connected)
        wire.cut()
        calls = live.drop(0), live.result(), hasty.match(match.id)
        errors = await asyncio.gather(*calls, return_exceptions=True)
    assert [type(error) for error in errors] == [Unavailable] * 3
