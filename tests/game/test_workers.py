import asyncio

import pytest
from prometheus_client import REGISTRY

from tests.game.rig import ANN, BEN, CAT, code_of
from tests.gateway.clients import until
from wordrace_game.match import decide
from wordrace_game.play import match_store
from wordrace_shared.contracts import commands as cmd
from wordrace_shared.contracts import events as ev
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.errors import NoReply
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.log import jetstream
from wordrace_shared.log.jetstream import make_log
from wordrace_shared.nats import streams
from wordrace_shared.nats.bus import Bus
from wordrace_shared.runtime.settings import SettingsError
from wordrace_shared.wire.matches import NewMatch
from wordrace_shared.wire.moves import Drop, Resign


async def test_a_worker_whose_cache_is_behind_neither_refuses_nor_shows_old_boards(rig):
    one, other = await rig.worker(), await rig.worker()
    match = await rig.race(one)
    for n in range(6):
        await (one, other)[n % 2].move(match, ANN, Drop(n, n))
        assert await one.look(match, BEN) == await other.look(match, BEN)
    for n in range(6, 30):
        await one.move(match, ANN, Drop(n, n % 7))
    assert (await other.move(match, ANN, Drop(30, 2)))["seats"][0]["moves"] == 31


async def test_of_two_moves_with_one_number_on_two_workers_exactly_one_counts(rig):
    one, other = await rig.worker(), await rig.worker()
    match = await rig.race(one)
    conflicts = REGISTRY.get_sample_value("wordrace_append_conflicts_total")
    for n in range(10):
        await other.look(match)
        tries = one.move(match, ANN, Drop(n, n % 7)), other.move(match, ANN, Drop(n, (n + 1) % 7))
        assert set(await asyncio.gather(*map(code_of, tries))) == {None, "wrong_move_number"}
    assert [event.move["n"] for event in await rig.events(match["id"], ev.Moved)] == list(range(10))
    assert REGISTRY.get_sample_value("wordrace_append_conflicts_total") >= conflicts + 10


@pytest.mark.parametrize("stored", [False, True])
async def test_a_move_whose_append_timed_out_counts_once_when_retried(rig, monkeypatch, stored):
    worker = await rig.worker()
    match = await rig.race(worker)
    store = streams.store

    def lose_the_ack(bus, subject, data, after, done):
        store(bus, subject if stored else "wr.nowhere", data, after, lambda _: done(NoReply()))

    with monkeypatch.context() as patch, pytest.raises(NoReply):
        patch.setattr(streams, "store", lose_the_ack)
        await worker.move(match, ANN, Drop(0, 3))
    assert (await worker.move(match, ANN, Drop(0, 3)))["seats"][0]["moves"] == 1
    assert len(await rig.events(match["id"], ev.Moved)) == 1


async def test_a_match_pushed_out_of_the_cache_is_read_again(rig, monkeypatch):
    monkeypatch.setattr(match_store, "MAX_OPEN_CACHED", 1)
    worker = await rig.worker()
    games = [await worker.create(ANN, mode="endless") for _ in range(3)]
    for n in range(12):
        for game in games:
            assert (await worker.move(game, ANN, Drop(n, n % 7)))["seats"][0]["moves"] == n + 1


async def test_deadlines_that_passed_with_every_worker_down_fire_once_unasked(rig):
    worker = await rig.worker()
    lobby, ghost = await worker.create(ANN), await worker.create(ANN, pace="anytime")
    await worker.move(ghost, ANN, Drop(0, 0))
    race = await rig.race(worker)
    await worker.move(race, ANN, Resign(0))
    await worker.move(race, BEN, Drop(0, 0))
    rig.now_ms += 3_600_000
    async with rig.service(), rig.service():
        await until(lambda: rig.events(race["id"], ev.Finished))
        await until(lambda: rig.events(lobby["id"], ev.Cancelled))
        await until(lambda: rig.events(ghost["id"], ev.TimedOut))
        assert not await rig.events(ghost["id"], ev.Cancelled)
        rig.now_ms += 7 * 24 * 3_600_000
        await until(lambda: rig.events(ghost["id"], ev.Cancelled))

        async def no_reminder_is_left():
            rig.now_ms += 5000
            return (await streams.info(rig.bus, subjects.DUE_STREAM)).state.messages == 0

        await until(no_reminder_is_left)
    assert [event.winners for event in await rig.events(race["id"], ev.Finished)] == [(1,)]


async def test_two_who_ask_for_a_rematch_at_once_meet_in_one_new_race(rig):
    one, other = await rig.worker(), await rig.worker()
    old = await rig.race(one, level="hard", clock_s=60)
    assert await code_of(one.ask(cmd.Rematch(old["id"], ANN))) == "match_not_over"
    for actor in (ANN, BEN):
        await one.move(old, actor, Resign(0))
    assert await code_of(one.ask(cmd.Rematch(old["id"], CAT))) == "not_seated"

    asks = [each.ask(cmd.Rematch(old["id"], who)) for who in (ANN, BEN) for each in (one, other)]
    (new_match_id,) = {answer["id"] for answer in await asyncio.gather(*asks)}
    new = await one.look({"id": new_match_id})
    assert {seat["player"]["id"] for seat in new["seats"]} == {ANN.id, BEN.id}
    assert (new["status"], new["level"], new["clock_s"]) == ("countdown", "hard", 60)
    assert new["commitment"] != old["commitment"]
    assert (old["rematch_of"], new["rematch_of"]) == (None, old["id"])
    assert (await other.look(old))["next_match_id"] == new_match_id


async def test_a_stranger_cannot_take_a_seat_in_a_rematch(rig):
    worker = await rig.worker()
    old = await rig.race(worker)
    rig.now_ms += 240_000
    new = await worker.ask(cmd.Rematch(old["id"], BEN))
    assert await code_of(worker.ask(cmd.Join(new["id"], CAT))) == "not_invited"


@pytest.mark.parametrize(
    "data",
    [
        b"\xff not json",
        b'{"v":999,"number":4,"at_ms":0,"events":[]}',
        b'{"v":1,"number":4,"at_ms":0,"events":[{"type":"from_the_future"}]}',
        b'{"v":1,"number":9,"at_ms":0,"events":[]}',
        b'{"v":1,"number":4,"at_ms":0,"events":[{"type":"timed_out","seat":5}]}',
    ],
)
async def test_a_damaged_entry_stops_its_match_and_no_other(rig, data):
    worker = await rig.worker()
    broken, sound = await rig.race(worker), await rig.race(worker)
    await streams.append(rig.bus, subjects.log(0, broken["id"]), data, None)
    for each in (worker, await rig.worker()):
        assert await code_of(each.move(broken, ANN, Drop(0, 0))) == "match_damaged"
        assert await code_of(each.look(broken)) == "match_damaged"
        assert (await each.move(sound, ANN, Drop(0, 0)))["seats"][0]["moves"] == 1


async def test_a_full_log_refuses_moves_and_drops_nothing(rig):
    worker = await rig.worker()
    match = await rig.race(worker)

    found = await rig.log.info(0)
    config = found.config | {"max_bytes": found.state.bytes + 1000}
    await streams.api(rig.bus, f"STREAM.UPDATE.{config['name']}", config, dict)
    n = 0
    while (code := await code_of(worker.move(match, ANN, Drop(n, n % 7)))) is None:
        n += 1
    assert (code, n > 0) == ("log_full", True)
    rig.now_ms += 240_000
    assert (await (await rig.worker()).look(match))["seats"][0]["moves"] == n
    await make_log(rig.bus, partitions=1, max_bytes=10)
    assert (await worker.look(match))["seats"][0]["moves"] == n
    await make_log(rig.bus, partitions=1, max_bytes=1_000_000)
    assert (await worker.look(match))["status"] == "cancelled"


async def test_a_nats_that_is_out_of_reach_is_waited_for_and_one_too_old_is_refused(
    rig, monkeypatch
):
    with pytest.raises(NoReply):
        await make_log(Bus(rig.url, "game"), partitions=1)
    monkeypatch.setattr(jetstream, "OLDEST_VERSION", (99, 0, 0))
    with pytest.raises(SettingsError, match=r"99\.0\.0 or later"):
        await make_log(rig.bus, partitions=1)


async def test_only_a_match_can_be_looked_at(rig):
    worker = await rig.worker()
    await worker.create(ANN, mode="daily")
    for key in ("0day20261225", "*", "nosuchmatch"):
        assert await code_of(worker.look({"id": key})) == "unknown_match"


@pytest.mark.parametrize("game", ["unsaid", "suit_spell"])
async def test_a_house_bot_plays_its_race_out_and_is_never_ranked(rig, game):
    async with rig.service():
        link, match_id = rig.link(), new_id()
        request = NewMatch(game, "challenge", bots=("adept",))
        await link.ask_json(cmd.Create(match_id, ANN, request))
        rig.now_ms += 3000
        await link.ask_json(cmd.MakeMove(match_id, ANN.id, Resign(0)))

        async def tick():
            while True:
                rig.now_ms += 130
                await asyncio.sleep(0.02)

        ticking = asyncio.create_task(tick())
        (finished,) = await until(lambda: rig.events(match_id, ev.Finished))
        ticking.cancel()
    assert finished.winners == (1,)
    assert not await rig.events(match_id, ev.TimedOut)
    assert 1 not in [event.seat for event in await rig.events(match_id, ev.Ranked)]


async def test_the_demo_starts_another_race_when_one_ends(rig):
    async def listed_races():
        found = await rig.log.info(0)
        stream = subjects.log_stream(0)
        stored = [await streams.at(rig.bus, stream, n + 1) for n in range(found.state.last_seq)]
        firsts = [ev.decode_entry(each.data).events[0] for each in stored]
        return [event for event in firsts if isinstance(event, ev.Created) and event.listed]

    async def a_second():
        return len(await listed_races()) == 2

    async with rig.service(demo=True):
        await until(listed_races)
        rig.now_ms += 250_000
        await until(a_second)


async def test_a_match_that_cannot_be_settled_does_not_stop_the_sweep(rig, monkeypatch):
    worker = await rig.worker()
    poisoned, sound = await rig.race(worker), await rig.race(worker)
    verdict = decide.verdict
    monkeypatch.setattr(
        decide, "verdict", lambda match: 1 / 0 if match.id == poisoned["id"] else verdict(match)
    )
    rig.now_ms += 300_000
    async with rig.service():
        await until(lambda: rig.events(sound["id"], ev.Cancelled))
        looking = rig.link().ask_json(cmd.Look(poisoned["id"], None))
        assert await code_of(looking) == "match_damaged"
