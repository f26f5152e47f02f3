import asyncio
import random
import re

import pytest

from tests.faults import checks
from tests.faults.cluster import running_cluster
from tests.faults.history import History
from tests.faults.plan import ACTIONS, TARGETS, Fault, draw_plan
from tests.faults.races import play_on
from tests.faults.run import fault_run
from wordrace.client import Client

SEED = 1


def test_a_seed_fixes_the_plan_and_a_plan_does_everything_to_everything():
    plan = draw_plan(SEED, 32)
    assert plan == draw_plan(SEED, 32) != draw_plan(SEED + 1, 32)
    assert len({(fault.action, fault.target) for fault in plan}) == len(ACTIONS) * len(TARGETS)


@pytest.mark.long
async def test_a_short_fault_run_finds_nothing_wrong():
    report = await fault_run(SEED, draw_plan(SEED, 16), 1500, races_at_once=12)
    assert report.violations == []
    assert report.faults.total() == 16
    assert report.moves >= 1500 and report.endings and report.projected_rows
    assert report.withdrawals and report.ban_entries
    assert report.tournaments["rounds"] and report.tournaments["bans"]


@pytest.mark.long
async def test_the_run_fails_without_the_append_guard():
    # A worker wakes up and stores again what the other has stored meanwhile. Most races are
    # counting down at any moment, so that is often a start, and now and then no move at all.
    plan = [Fault("pause", "game-0", lasts_s=4)] * 3
    report = await fault_run(SEED, plan, 400, races_at_once=12, clubs_at_once=0, guarded=False)
    assert re.search(r"entry \d+ has the number", "\n".join(report.violations))


@pytest.mark.long
async def test_a_rolling_restart_ends_no_race():
    history, dice = History(), random.Random(SEED)

    async def move(live, times):
        for _ in range(times):
            await play_on(live, history, dice)

    async with (
        running_cluster() as cluster,
        Client(cluster.url) as ann,
        Client(cluster.url) as bob,
        Client(cluster.url) as stranger,
    ):
        stack = cluster.stack
        await asyncio.gather(ann.register(), bob.register())
        race = await bob.join((await ann.create_match("unsaid", clock_s=900)).id)
        async with (
            ann.connect(race.id) as hers,
            bob.connect(race.id) as his,
            stranger.connect(race.id) as watching,
        ):
            await hers.can_move()
            for child in (*stack.gateways, *stack.games, *stack.leaderboards):
                await asyncio.gather(asyncio.to_thread(child.stop), move(hers, 4), move(his, 4))
                assert child.exit_code == 0, child.log
                await asyncio.gather(move(hers, 2), move(his, 2))
                child.start()
                await asyncio.to_thread(child.wait_ready)
            await hers.resign()
            await his.resign()
            result = await watching.result()
        assert [seat.moves for seat in result.seats] == [37, 37]
        assert list(checks.viewer_ended_right(result, await stranger.match(race.id))) == []
        matches = await checks.read_matches(stack.nats_url)
        assert list(checks.moves_are_logged_once(history, matches)) == []
        assert list(checks.nothing_crashed(stack.children)) == []
