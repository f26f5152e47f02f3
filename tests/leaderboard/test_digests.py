"""The feed takes workers' word for what it can, and reads the log for all the rest."""

import asyncio
import random
from contextlib import asynccontextmanager

import pytest

from tests.leaderboard.evenings import busy_evenings
from tests.leaderboard.histories import History, busy_histories, player, race
from tests.leaderboard.projections import dump
from tests.leaderboard.rig import eventually, open_rig
from tests.support.stack import wait_until
from wordrace_leaderboard.ingest import partition, told
from wordrace_leaderboard.ingest.cursors import Cursor, cursor_at
from wordrace_leaderboard.ingest.feed import Feed, log_ends
from wordrace_leaderboard.ingest.partition import LogChanged
from wordrace_leaderboard.projections.writer import decode, matters
from wordrace_leaderboard.rebuild.command import rebuild
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.events import Entry, is_mere_move
from wordrace_shared.log import digests
from wordrace_shared.log.digests import DigestWriter, Part
from wordrace_shared.nats import streams
from wordrace_shared.nats.streams import Stored

ANN, BOB = map(player, range(2))


@pytest.fixture
async def rig(new_stack, monkeypatch):
    monkeypatch.setattr(partition, "MIN_READING_S", 0)
    monkeypatch.setattr(digests, "MOVES_WAIT_S", 0.01)
    async with open_rig(new_stack(games=0, gateways=0, leaderboards=0)) as made:
        yield made


async def store(rig, history, tell):
    """As a worker does. `tell` is given what a `DigestWriter` would be."""
    number = rig.log.partition_of(history[0])
    subject, stored = subjects.log(number, history[0]), []
    for data in history[1]:
        sequence = await streams.append(rig.bus, subject, data, None)
        entry = decode(data)
        tell(number, sequence, subject, data, type(entry) is Entry and is_mere_move(entry.events))
        stored.append((number, Stored(sequence, subject, data)))
    return stored


async def reaches_the_end(rig, feed):
    ends = await log_ends(rig.log)

    async def reached():
        feed.look(ends)
        await feed.wait(0)
        return not feed.short_of(ends)

    await eventually(reached)


@asynccontextmanager
async def trusting_feed(rig):
    """A feed that has caught up and gone over to digests, and a writer of those."""
    feed = Feed(rig.log, dict.fromkeys(range(rig.log.partitions), Cursor()))
    writer = DigestWriter(rig.bus)
    await rig.bus.subscribe(subjects.DIGESTS, lambda message: feed.hear(message.data))

    async def has_gone_over():
        await store(rig, race({ANN: 1}), writer.note)
        await reaches_the_end(rig, feed)
        return all(part._on_digests for part in feed._partitions.values())

    try:
        await eventually(has_gone_over)
        feed.take()
        yield feed, writer
    finally:
        await feed.aclose()


def assert_gives_what_matters(feed, stored):
    spans = feed.take()
    for number in {number for number, _ in stored}:
        own = [each for at, each in stored if at == number]
        wanted = [each.sequence for each in own if matters(decode(each.data))]
        assert [item.sequence for item in spans[number].items] == wanted
        assert spans[number].end == cursor_at(own[-1])


async def test_moves_that_a_digest_names_are_never_read(rig, monkeypatch):
    monkeypatch.setattr(told, "GAP_S", 60)
    async with trusting_feed(rig) as (feed, writer):
        before = feed.events_read
        stored = await store(rig, race({ANN: 2, BOB: 1}, moves=500), writer.note)
        await reaches_the_end(rig, feed)
        assert_gives_what_matters(feed, stored)
        assert len(stored) > 500 > 2 * (feed.events_read - before)


@pytest.mark.parametrize("seed", range(3))
async def test_whichever_digests_are_lost_or_repeated_it_gives_just_what_the_log_has(rig, seed):
    dice, stored = random.Random(seed), []
    async with trusting_feed(rig) as (feed, first):
        writers = [first, DigestWriter(rig.bus), DigestWriter(rig.bus)]

        def tell_unreliably(*entry):
            for writer in dice.sample(writers, dice.choices((0, 1, 2), (1, 40, 1))[0]):
                writer.note(*entry)

        for history in busy_histories(dice)[:40]:
            stored += await store(rig, history, tell_unreliably)
            feed.look({})
        stored += await store(rig, race({BOB: 3}), lambda *_: None)
        await reaches_the_end(rig, feed)
        assert_gives_what_matters(feed, stored)


async def test_an_entry_too_long_for_a_digest_and_a_damaged_one_still_arrive(rig):
    async with trusting_feed(rig) as (feed, writer):
        entries = [b"{", b" " * digests.FULL_BYTES, b" " * (digests.FULL_BYTES + 1)] * 10
        stored = await store(rig, History("brokenmatch", entries), writer.note)
        await reaches_the_end(rig, feed)
        assert_gives_what_matters(feed, stored)


async def test_digests_of_a_log_that_was_replaced_do_not_carry_the_cursors_on(rig):
    async with trusting_feed(rig) as (feed, writer):
        await rig.replace_log()
        for _ in range(4):
            await store(rig, race({BOB: 2}, moves=100), writer.note)
        with pytest.raises(LogChanged):
            await eventually(lambda: feed.wait(0))
        assert feed.take() == {}


def test_what_waits_behind_a_gap_is_bounded_and_the_gap_is_still_noticed(monkeypatch):
    monkeypatch.setattr(told, "GAP_S", -1)
    waiting, size = told.Told(0), 1000
    for sequence in range(2, 2 * told.MAX_BYTES // size):
        waiting.add(Part(others=[Stored(sequence, "subject", b" " * size)]))
        assert len(waiting._ahead) * size <= told.MAX_BYTES
    assert waiting.take() == [] and waiting.is_stuck()


async def test_processes_share_the_partitions_and_take_over_those_of_one_that_dies(new_stack):
    stack = new_stack(games=0, gateways=0, leaderboards=0, env={"WORDRACE_PARTITIONS": 6})
    async with open_rig(stack) as rig:
        services, writer, dice = rig.serve(3), DigestWriter(rig.bus), random.Random(2)

        def shares():
            return [each.log.rpartition('"share"')[2].strip(": ")[:1] for each in services]

        await asyncio.to_thread(wait_until, lambda: shares() == ["2", "2", "2"])
        histories = busy_histories(dice) + busy_evenings(dice)
        await asyncio.gather(*(store(rig, history, writer.note) for history in histories[::2]))
        services.pop().kill()
        await asyncio.gather(*(store(rig, history, writer.note) for history in histories[1::2]))
        await asyncio.to_thread(wait_until, lambda: shares() == ["3", "3"])
        await rig.settle()
        live = await dump(stack.database_url)
        await rebuild(rig.settings)
        assert await dump(stack.database_url) == live
        assert live["places"] and live["results"]


async def test_a_sequence_that_was_passed_as_a_move_and_is_told_again_is_read(rig, monkeypatch):
    monkeypatch.setattr(told, "GAP_S", 60)
    async with trusting_feed(rig) as (feed, writer):
        history = race({BOB: 2})
        part = feed._partitions[rig.log.partition_of(history[0])]
        part.hear(Part(moves=[part.read.sequence + 1]))
        stored = await store(rig, history, writer.note)
        await reaches_the_end(rig, feed)
        assert_gives_what_matters(feed, stored)
