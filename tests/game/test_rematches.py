"""Rematches, series, and hosts who have gone."""

import asyncio

import pytest

from tests.game.rig import ANN, BEN, CAT, code_of
from wordrace_shared.contracts import commands as cmd
from wordrace_shared.wire.moves import Done, Drop, Resign

DAN = cmd.Actor("playerdan")


async def won_by(rig, worker, match, winner, *losers):
    rig.now_ms += 3000
    await worker.move(match, winner, Drop(0, 0))
    for loser in losers:
        await worker.move(match, loser, Resign(0))
    return await worker.move(match, winner, Resign(1))


async def rematch(worker, match, *actors):
    return [await worker.ask(cmd.Rematch(match["id"], actor)) for actor in actors][-1]


def wins(match):
    by_seat = zip(match["seats"], match["series"]["wins"], strict=True)
    return {seat["player"]["id"]: count for seat, count in by_seat}


@pytest.mark.parametrize("ending", ["withdrawn", "declined", "expired", "unplayed"])
@pytest.mark.parametrize("asker", [ANN, BEN])
async def test_either_can_offer_again_after_a_rematch_is_called_off(rig, ending, asker):
    worker, other = await rig.worker(), await rig.worker()
    first = await won_by(rig, worker, await rig.race(worker), ANN, BEN)
    dead = await rematch(worker, first, ANN)
    if ending == "withdrawn":
        await worker.ask(cmd.Withdraw(dead["id"], ANN.id))
    elif ending == "declined":
        await worker.ask(cmd.Decline(dead["id"], BEN.id))
    else:
        if ending == "unplayed":
            await rematch(worker, first, BEN)
        rig.now_ms += 3_600_000

    offered = await rematch(other, first, asker)
    assert (offered["status"], offered["rematch_of"]) == ("waiting", first["id"])
    assert (await worker.look(first))["next_match_id"] == offered["id"] != dead["id"]
    both = await asyncio.gather(rematch(worker, first, ANN), rematch(other, first, BEN))
    assert {each["id"] for each in both} == {offered["id"]}
    assert wins(await won_by(rig, worker, offered, BEN, ANN)) == {ANN.id: 1, BEN.id: 1}


async def test_a_best_of_three_is_won_at_two_and_then_another_begins(rig):
    worker = await rig.worker()
    match, seen = await rig.race(worker, best_of=3), []
    for winner, loser in ((ANN, BEN), (BEN, ANN), (BEN, ANN), (ANN, BEN)):
        result = await won_by(rig, worker, match, winner, loser)
        series = result["series"]
        champion = (
            series["winner"] is not None and result["seats"][series["winner"]]["player"]["id"]
        )
        seen.append((series["game"], wins(result)[ANN.id], wins(result)[BEN.id], champion))
        match = await rematch(worker, result, loser, winner)
    assert seen == [(1, 1, 0, False), (2, 1, 1, False), (3, 1, 2, BEN.id), (1, 1, 0, False)]


async def test_a_dead_heat_is_nobodys_win(rig):
    worker = await rig.worker()
    match = await rig.race(worker, "suit_spell", best_of=3)
    for actor in (ANN, BEN):
        result = await worker.move(match, actor, Done(0))
    series = (await rematch(worker, result, ANN, BEN))["series"]
    assert series == {"best_of": 3, "game": 2, "wins": [0, 0], "draws": 1, "winner": None}


async def party(rig, worker):
    match = await worker.create(ANN, seats=3, start="manual", view="fair")
    for guest in (BEN, CAT):
        await worker.ask(cmd.Join(match["id"], guest))
    return match


async def test_the_host_stays_host_of_a_rematch_and_can_let_a_latecomer_in(rig):
    worker = await rig.worker()
    first = await party(rig, worker)
    await worker.ask(cmd.Start(first["id"], ANN.id))
    again = await rematch(worker, await won_by(rig, worker, first, CAT, ANN, BEN), BEN, CAT, ANN)
    assert (again["host"]["id"], again["status"], again["view"]) == (ANN.id, "waiting", "fair")
    for command in (cmd.Start(again["id"], BEN.id), cmd.SetSeats(again["id"], BEN.id, 4)):
        assert await code_of(worker.ask(command)) == "not_creator"
    assert await code_of(worker.ask(cmd.Join(again["id"], DAN))) == "match_full"
    await worker.ask(cmd.SetSeats(again["id"], ANN.id, 4))
    await worker.ask(cmd.Join(again["id"], DAN))
    started = await worker.ask(cmd.Start(again["id"], ANN.id))
    assert (started["status"], started["series"]["wins"]) == ("countdown", [0, 1, 0, 0])


async def test_any_seat_may_start_while_the_host_has_been_gone_for_a_minute(rig):
    worker = await rig.worker()
    match = await party(rig, worker)
    start, here = cmd.Start(match["id"], BEN.id), cmd.HostHere(match["id"], ANN.id)
    rig.now_ms += 50_000
    await worker.ask(here)
    await worker.ask(cmd.HostHere(match["id"], BEN.id))
    rig.now_ms += 59_999
    assert await code_of(worker.ask(start)) == "not_creator"
    rig.now_ms += 1
    assert (await worker.look(match))["host_away"]
    await worker.ask(here)
    assert await code_of(worker.ask(start)) == "not_creator"
    rig.now_ms += 60_000
    assert await code_of(worker.ask(cmd.Start(match["id"], DAN.id))) == "not_creator"
    successor = await rig.worker()
    assert (await successor.ask(start))["status"] == "countdown"


async def test_nobody_is_invited_to_race_a_host_who_was_erased(rig):
    worker = await rig.worker()
    alone, crowded = await worker.create(ANN), await party(rig, worker)
    ghost = await worker.create(ANN, pace="anytime", seats=3)
    answered = await worker.create(ANN, pace="anytime", seats=3)
    await worker.ask(cmd.Join(answered["id"], BEN))
    await worker.ask(cmd.HidePlayer(ANN.id, hidden=True))

    assert await code_of(worker.ask(cmd.Join(alone["id"], DAN))) == "match_over"
    assert (await worker.look(ghost))["status"] == "cancelled"
    assert await code_of(worker.ask(cmd.Join(answered["id"], DAN))) == "match_full"
    carried_on = await worker.look(crowded)
    assert (carried_on["host"]["id"], len(carried_on["seats"])) == (BEN.id, 2)


async def anytime_party(worker):
    match = await worker.create(ANN, pace="anytime", seats=3)
    for actor in (ANN, BEN, CAT):
        await worker.ask(cmd.Join(match["id"], actor))
        await worker.move(match, actor, Resign(0))
    return match


async def test_whoever_offered_a_rematch_can_close_it_if_its_host_never_comes(rig):
    worker = await rig.worker()
    again = await rematch(worker, await anytime_party(worker), BEN, CAT)
    for actor in (BEN, CAT):
        await worker.move(again, actor, Resign(0))
    assert await code_of(worker.ask(cmd.CloseSeats(again["id"], CAT.id))) == "not_creator"
    assert (await worker.ask(cmd.CloseSeats(again["id"], BEN.id)))["status"] == "finished"


@pytest.mark.parametrize("erased_first", [True, False])
async def test_a_rematch_goes_on_without_a_host_who_is_erased(rig, erased_first):
    worker = await rig.worker()
    first = await anytime_party(worker)
    if not erased_first:
        await rematch(worker, first, BEN)
    await worker.ask(cmd.HidePlayer(ANN.id, hidden=True))
    again = await worker.look(await rematch(worker, first, BEN))
    assert (again["status"], again["host"]["id"]) == ("playing", BEN.id)
    assert [each["id"] for each in again["invited"]] == [CAT.id]


async def test_nobody_accepts_or_offers_a_rematch_with_a_rival_who_is_erased(rig):
    worker = await rig.worker()
    first = await won_by(rig, worker, await rig.race(worker), ANN, BEN)
    offer = await rematch(worker, first, BEN)
    await worker.ask(cmd.HidePlayer(BEN.id, hidden=True))
    assert await code_of(rematch(worker, first, ANN)) == "no_rematch"
    assert (await worker.look(offer))["status"] == "cancelled"


async def test_nobody_waits_for_a_guest_who_is_erased(rig):
    worker = await rig.worker()
    match = await worker.create(ANN, invite=(BEN.id, CAT.id, DAN.id))
    await worker.ask(cmd.Join(match["id"], BEN))
    for gone in (BEN, CAT):
        await worker.ask(cmd.HidePlayer(gone.id, hidden=True))
    started = await worker.ask(cmd.Join(match["id"], DAN))
    assert (started["status"], wins(started)) == ("countdown", {ANN.id: 0, DAN.id: 0})
