"""Bots, deals, hints and replays take turns, and a move waits for none of them."""

import asyncio

import pytest

from tests.game.rig import ANN, BEN, code_of
from tests.gateway.clients import until
from wordrace_game import share
from wordrace_game.lobby import bot_seats
from wordrace_game.rules.suit_spell import game as suit_spell
from wordrace_shared.contracts import commands as cmd
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.contracts.ratings import NEW_SKILL
from wordrace_shared.wire.matches import NewMatch
from wordrace_shared.wire.moves import Drop, Hint, Resign


class Chore:
    """Work that goes on until it is told to stop."""

    def __init__(self):
        self.stopped = False

    def work(self):
        while not self.stopped:
            yield


def at(origin, coroutine):
    async def from_there():
        share.current_origin.set(origin)
        return await coroutine

    return asyncio.ensure_future(from_there())


def slices(count, label, order):
    for _ in range(count):
        order.append(label)
        yield
    return label


async def test_networks_take_turns_and_short_work_goes_ahead_of_long(monkeypatch):
    monkeypatch.setattr(share, "SLICE_S", 0)
    monkeypatch.setattr(share, "monotonic", lambda: 10)
    turns, order = share.Share(), []
    jobs = [("a", "L", 500), ("a", "s", 1), ("b", "b", 500)]
    done = [at(where, turns.run(slices(3, label, order), "deals", ms)) for where, label, ms in jobs]
    assert await asyncio.gather(*done) == ["L", "s", "b"]
    assert "".join(order) == "sbsbsbLLL"


async def test_long_work_that_fills_a_network_s_part_leaves_room_for_short_and_for_others(
    crowd_log,
):
    turns, chore = share.Share(), Chore()
    long = [at("a", code_of(turns.run(chore.work(), "replays", 1700))) for _ in range(4)]
    short = at("a", turns.run(slices(1, "short", []), "replays", 40))
    other = at("b", turns.run(slices(1, "other", []), "replays", 600))
    assert await other == "other"
    chore.stopped = True
    assert await short == "short"
    assert await asyncio.gather(*long) == [None, None, "rate_limited", "rate_limited"]
    assert crowd_log == [("work_refused", "replays")]
    assert await at("a", code_of(turns.run(chore.work(), "replays", 1700))) is None


async def test_work_that_has_not_begun_in_time_is_refused_and_begun_work_goes_on(monkeypatch):
    now_s, turns, chore = 0, share.Share(), Chore()
    monkeypatch.setattr(share, "SLICE_S", 0)
    monkeypatch.setattr(share, "monotonic", lambda: now_s)
    begun, behind = (at("a", code_of(turns.run(chore.work(), "deals", ms))) for ms in (1, 500))
    await at("b", turns.run(slices(3, "other", []), "deals", 1))
    now_s, chore.stopped = share.MAX_WAIT_S + 1, True
    assert await asyncio.gather(begun, behind) == [None, "rate_limited"]
    assert turns._backlog.total == 0


async def test_work_that_fails_or_is_abandoned_stops_nobody_else_s():
    turns, chore = share.Share(), Chore()
    first, second = (at("a", turns.run(chore.work(), "deals", 1, "key")) for _ in range(2))
    with pytest.raises(ZeroDivisionError):
        await at("b", turns.run((1 / 0 for _ in "x"), "deals", 1))
    first.cancel()
    chore.stopped = True
    assert await code_of(second) is None


async def test_a_long_match_loads_ahead_of_its_network_s_work_and_for_a_move_outside_the_share():
    turns, chore = share.Share(), Chore()
    endless = at("a", turns.run_promised(chore.work()))
    await at("a", turns.wait_turn())

    async def for_a_move():
        turns.note_move()
        turns._queue = None
        await turns.wait_turn()

    await at("a", for_a_move())
    chore.stopped = True
    await endless


async def test_a_quick_match_does_not_wait_behind_its_network_s_work(rig):
    worker, chore = await rig.worker(), Chore()
    endless = at("a", worker.handlers.share.run_promised(chore.work()))
    match = await worker.ask(cmd.Seek(ANN, "suit_spell", "standard", NEW_SKILL, origin="a"))
    chore.stopped = True
    await endless
    assert match["status"] == "waiting"


async def test_no_cursor_lets_a_replay_share_the_run_of_the_evidence(rig):
    worker = await rig.worker()
    match = await worker.create(ANN, mode="endless")
    await worker.move(match, ANN, Resign(0))
    replay = code_of(worker.ask(cmd.GetReplay(match["id"], "evidence")))
    evidence, refusal = await asyncio.gather(worker.ask(cmd.GetEvidence(match["id"])), replay)
    assert (len(evidence["house_bots"]), refusal) == (3, "bad_cursor")


async def test_a_crowd_s_daily_is_dealt_once(rig, monkeypatch):
    drawn, draw_deal = [], suit_spell.draw_deal

    def counted(*arguments):
        drawn.append(True)
        return (yield from draw_deal(*arguments))

    monkeypatch.setattr(suit_spell, "draw_deal", counted)
    worker = await rig.worker()
    crowd = [worker.create(cmd.Actor(new_id()), "suit_spell", "daily") for _ in range(30)]
    dailies = [*await asyncio.gather(*crowd), await worker.create(ANN, "suit_spell", "daily")]
    assert len(drawn) == len({str(each["deal"]) for each in dailies}) == 1


async def test_a_full_worker_refuses_deals_hints_and_replays_and_takes_moves(rig, monkeypatch):
    worker = await rig.worker()
    over, match = [await worker.create(ANN, mode="endless") for _ in range(2)]
    await worker.move(over, ANN, Resign(0))
    monkeypatch.setattr(worker.handlers.share._backlog, "total", share.MAX_BACKLOG_MS)
    refused = [
        worker.create(ANN, "suit_spell"),
        worker.move(match, ANN, Hint(0)),
        worker.ask(cmd.GetReplay(over["id"], None)),
        worker.ask(cmd.GetRecord(over["id"])),
    ]
    assert [await code_of(each) for each in refused] == ["rate_limited"] * 4
    assert (await worker.move(match, ANN, Drop(0, 3)))["seats"][0]["moves"] == 1
    assert (await worker.create(ANN))["status"] == "waiting"
    monkeypatch.undo()
    assert (await worker.move(match, ANN, Hint(1)))["seats"][0]["hint"] is not None


async def test_a_move_does_not_wait_for_a_hint_in_the_same_match(rig):
    worker, chore = await rig.worker(), Chore()
    match = await worker.create(ANN, mode="endless")
    blocking = asyncio.ensure_future(worker.handlers.share.run_promised(chore.work()))
    hint = asyncio.ensure_future(code_of(worker.move(match, ANN, Hint(0))))

    async def hint_waits():
        return worker.handlers.share._backlog.total

    await until(hint_waits)
    await worker.move(match, ANN, Drop(0, 3))
    chore.stopped = True
    await blocking
    # Its answer was for a board that has gone.
    assert await hint == "wrong_move_number"


async def test_one_network_can_t_take_every_house_bot_even_by_saving_lobbies_up(rig, monkeypatch):
    monkeypatch.setattr(bot_seats, "MAX_BOT_SEATS", 16)
    monkeypatch.setattr(bot_seats, "PROMISE_S", 600)
    link, bots = rig.link(), ("novice", "adept", "master")

    def create(origin, **terms):
        request = NewMatch("unsaid", "challenge", **{"bots": bots} | terms)
        return cmd.Arrange(new_id(), ANN, request, origin=origin)

    async with rig.service():
        lobby = create("a", start="manual")
        await link.ask_json(lobby)
        races = [create("a") for _ in range(5)]
        assert [await code_of(link.ask_json(each)) for each in races] == [*[None] * 4, "bots_busy"]
        start = cmd.Start(lobby.match_id, ANN.id, origin="a")
        assert await code_of(link.ask_json(start)) == "bots_busy"
        await link.ask_json(create("b"))
        friends = create("a", bots=())
        await link.ask_json(friends)
        await link.ask_json(cmd.Join(friends.match_id, BEN, origin="a"))


async def test_a_race_s_seats_are_free_again_when_its_bots_have_finished(rig, monkeypatch):
    monkeypatch.setattr(bot_seats, "MAX_BOT_SEATS", 2)
    monkeypatch.setattr(bot_seats, "PROMISE_S", 0.5)
    link = rig.link()

    async def admitted():
        request = NewMatch("unsaid", "challenge", bots=("novice",))
        return await code_of(link.ask_json(cmd.Create(new_id(), ANN, request))) is None

    async with rig.service():
        assert await admitted()
        rig.now_ms += 300_000
        await until(admitted)
