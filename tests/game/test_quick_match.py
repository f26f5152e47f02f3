import asyncio
import collections

from tests.game.rig import ANN, BEN, CAT, code_of
from tests.gateway.clients import until
from wordrace_shared.contracts import commands as cmd
from wordrace_shared.contracts.events import Skill


def seek(worker, actor, rating=1500, level="easy"):
    return worker.ask(cmd.Seek(actor, "unsaid", level, Skill(rating * 1000, 100_000, 9)))


def seated(match):
    return [seat["player"]["id"] for seat in match["seats"]]


async def test_a_player_is_paired_with_the_nearest_rating_in_range(rig):
    worker = await rig.worker()
    low, high = await seek(worker, ANN, 1400), await seek(worker, BEN, 1620)
    assert (low["status"], high["status"]) == ("waiting", "waiting")
    paired = await seek(worker, CAT, 1530)
    assert (paired["id"], paired["status"], paired["rated"]) == (high["id"], "countdown", True)


async def test_the_range_widens_until_two_who_wait_are_put_together(rig):
    worker = await rig.worker()
    first = await seek(worker, ANN, 1300)
    rig.now_ms += 1000
    second = await seek(worker, BEN, 1800)
    assert second["id"] != first["id"]
    rig.now_ms += 9000
    widening = asyncio.create_task(worker.handlers.quick_match.run())

    async def moved_to():
        return (await worker.look(second))["next_match_id"]

    assert await until(moved_to) == first["id"]
    widening.cancel()
    assert seated(await worker.look(first)) == [ANN.id, BEN.id]
    assert (await worker.look(second))["cancel_reason"] == "requeued"


async def test_a_player_who_has_gone_or_cancelled_is_not_paired(rig):
    worker = await rig.worker()
    silent = await seek(worker, ANN)
    rig.now_ms += 15_000
    closed = await seek(worker, BEN)
    await worker.ask(cmd.Presence(closed["id"], here=False))
    cancelled = await seek(worker, CAT)
    await worker.ask(cmd.Withdraw(cancelled["id"], CAT.id))
    last = await seek(worker, cmd.Actor("playerdan"))
    assert len({match["id"] for match in (silent, closed, cancelled, last)}) == 4
    assert last["status"] == "waiting"


async def test_a_player_who_is_banned_or_erased_while_waiting_is_not_paired(rig):
    worker, other = await rig.worker(), await rig.worker()
    waiting = await seek(worker, ANN)
    await other.ask(cmd.HidePlayer(ANN.id, hidden=True))
    assert seated(await seek(worker, BEN)) == [BEN.id]
    assert (await worker.look(waiting))["status"] == "cancelled"


async def test_a_worker_that_takes_over_learns_the_queue_from_those_still_there(rig):
    waiting = await seek(await rig.worker(), ANN)
    successor = await rig.worker()
    await successor.ask(cmd.Presence(waiting["id"], here=True))
    assert (await seek(successor, BEN))["id"] == waiting["id"]


async def test_asking_again_returns_the_same_seat_and_another_level_replaces_it(rig):
    worker = await rig.worker()
    easy = await seek(worker, ANN)
    assert (await seek(worker, ANN))["id"] == easy["id"]
    hard = await seek(worker, ANN, level="hard")
    assert (await worker.look(easy))["status"] == "cancelled"
    await seek(worker, BEN, level="hard")
    assert (await seek(worker, ANN))["id"] == hard["id"]
    assert await code_of(worker.ask(cmd.Withdraw(hard["id"], ANN.id))) == "match_started"
    rig.now_ms += 300_000
    assert (await seek(worker, ANN))["id"] not in (easy["id"], hard["id"])


async def test_a_registered_bot_is_not_paired_with_a_person(rig):
    worker = await rig.worker()
    await seek(worker, ANN)
    assert (await seek(worker, cmd.Actor("playerbot", bot=True)))["status"] == "waiting"


async def test_two_workers_pairing_at_once_seat_nobody_twice(rig):
    workers = await rig.worker(), await rig.worker()
    actors = [cmd.Actor(f"player{number:03}") for number in range(30)]
    asks = [seek(worker, actor) for actor in actors for worker in workers]
    answers = await asyncio.gather(*asks)
    matches = [await workers[0].look({"id": key}) for key in {match["id"] for match in answers}]
    seats = collections.Counter(player for match in matches for player in seated(match))
    assert seats == {actor.id: 1 for actor in actors}


async def test_two_who_are_kept_apart_never_meet_and_block_nobody_elses_race(rig):
    first, successor = await rig.worker(), await rig.worker()
    skills = [Skill(rating * 1000, 100_000, 9) for rating in (1000, 1500, 1510)]
    seekers = [(ANN, ()), (BEN, (ANN.id, CAT.id)), (CAT, ())]
    low, blocker, near = [
        await first.ask(cmd.Seek(actor, "unsaid", "easy", skill, apart))
        for (actor, apart), skill in zip(seekers, skills, strict=True)
    ]
    assert len({low["id"], blocker["id"], near["id"]}) == 3
    rig.now_ms += 60_000
    for match in (low, blocker, near):
        await successor.ask(cmd.Presence(match["id"], here=True))
    widening = asyncio.create_task(successor.handlers.quick_match.run())

    async def paired():
        return [each for match in (low, near) if len(each := seated(await first.look(match))) == 2]

    assert sorted(*await until(paired)) == [ANN.id, CAT.id]
    widening.cancel()
    assert (await first.look(blocker))["status"] == "waiting"
