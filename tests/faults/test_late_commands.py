"""A worker is paused with commands on their way to it, and wakes after they are done or undone."""

import asyncio
import random

import pytest

from tests.faults import checks, second_thoughts
from tests.faults.history import History
from tests.faults.races import play_on
from tests.gateway import clients
from tests.gateway.host import run_admin
from tests.support.commands import commands_in
from wordrace.client import Client
from wordrace_shared.contracts import commands, subjects
from wordrace_shared.nats.bus import Bus
from wordrace_shared.nats.heartbeats import SILENCE_S, Workers
from wordrace_shared.nats.rpc import encode
from wordrace_shared.runtime.clock import system_clock

SEEKER_POOL = second_thoughts.POOLS[0]


async def heard(bus, count):
    """The workers, once this many are sending heartbeats."""
    workers = Workers()
    await workers.listen(bus)

    async def all_are_heard():
        return len(workers.formats()) == count

    await clients.until(all_are_heard)
    return workers


async def two_workers(new_stack, module):
    stack = new_stack(games=0, gateways=0, leaderboards=0)
    for _ in range(2):
        stack.add("game", module=module)
    stack.add("leaderboard")
    stack.add("gateway")
    await asyncio.to_thread(stack.wait_ready)
    return stack


async def overhear_owner(stack, bus, key):
    """The id and the process of a key's worker, and a list that gains each message to it."""
    worker_id, sent = (await heard(bus, 2)).owner(key), []
    await bus.subscribe(subjects.worker(worker_id), sent.append)
    return worker_id, next(child for child in stack.games if worker_id in child.log), sent


async def violations(new_stack, module):
    stack, history = await two_workers(new_stack, module), History()
    async with Bus(stack.nats_url, "test") as bus, Client(stack.url) as ann:
        player = await ann.register()
        worker_id, worker, sent = await overhear_owner(stack, bus, commands.QUICK_MATCH_KEY)

        async def a_seek_is_stuck():
            """On a slow machine the gateway may have given the worker up before the seek."""
            worker.resume()
            await heard(bus, 2)
            worker.pause()
            sent.clear()
            await second_thoughts.seek_and_withdraw(ann, player.id, SEEKER_POOL, history, stack)
            return any(b'"Seek"' in message.data for message in sent)

        await clients.until(a_seek_is_stuck)
        await run_admin(stack, "ban", player.id)
        await run_admin(stack, "unban", player.id)
        bans = await clients.until(lambda: second_thoughts.read_bans(stack.database_url))
        worker.resume()
        # A ban goes to any worker, and the unban may have been stuck behind it. So a late one is
        # sent by hand, once the worker has caught up. It has no expiry: only its order can stop it.
        for command in (commands.GetRules(), commands.HidePlayer(player.id, True, after=0)):
            await bus.request(subjects.worker(worker_id), encode(command), 60)
        # It finishes all that it has taken before it stops.
        await asyncio.to_thread(worker.stop)
    entries = await checks.read_entries(stack.nats_url)
    return (
        list(second_thoughts.nobody_is_seated_in_their_absence(history, entries)),
        list(second_thoughts.the_log_has_the_last_word_on_bans(bans, entries)),
    )


async def test_a_worker_that_wakes_seats_nobody_who_withdrew_and_restores_no_ban(new_stack):
    assert await violations(new_stack, "tests.support.run_service") == ([], [])


@pytest.mark.long
async def test_both_checks_fail_with_workers_that_ignore_expiry_and_order(new_stack):
    seated, banned = await violations(new_stack, "tests.faults.heedless")
    assert "seated after they had withdrawn" in seated[0]
    assert "the log says otherwise" in banned[0]


async def violations_of_a_late_move(new_stack, module):
    stack, history, dice = await two_workers(new_stack, module), History(), random.Random(1)
    async with Bus(stack.nats_url, "test") as bus, Client(stack.url) as ann:
        await ann.register()
        match = await ann.create_match("unsaid", pace="anytime")
        worker_id, worker, sent = await overhear_owner(stack, bus, match.id)

        async def catch_up():
            await bus.request(subjects.worker(worker_id), encode(commands.GetVersion(match.id)), 60)

        async def a_move_is_stuck():
            """On a slow machine the gateway may have given the worker up before the move."""
            worker.resume()
            await heard(bus, 2)
            await catch_up()
            worker.pause()
            sent.clear()
            await play_on(live, history, dice)
            return any(b'"MakeMove"' in message.data for message in sent)

        async with ann.connect(match.id) as live:
            await clients.until(a_move_is_stuck)
        worker.resume()
        await catch_up()
        await asyncio.to_thread(worker.stop)
    return list(checks.moves_are_logged_once(history, await checks.read_matches(stack.nats_url)))


@pytest.mark.long
async def test_the_append_guard_alone_keeps_a_late_move_from_being_stored_again(new_stack):
    assert await violations_of_a_late_move(new_stack, "tests.faults.heedless") == []


@pytest.mark.long
async def test_without_the_guard_it_is_stored_again_and_the_check_says_so(new_stack):
    (violation,) = await violations_of_a_late_move(new_stack, "tests.faults.unguarded")
    assert violation.endswith("is in the log 2 times")


async def test_a_worker_that_was_away_forgets_who_was_waiting_until_it_hears_of_them(new_stack):
    """It is paused with its own last heartbeat unread, which must not pass for a fresh one."""
    stack, body = new_stack(env={"WORDRACE_TEST_LAG": "heartbeats"}), {"game": "unsaid"}
    ann, bob = [await clients.Client(stack.url).register() for _ in range(2)]
    async with Bus(stack.nats_url, "test") as bus:
        hers, workers = await ann.post("quick-match", body), await heard(bus, 1)
        stack.games[0].pause()

        async def given_up():
            return not workers.heard(workers.owner(""), 1.5 * SILENCE_S)

        await clients.until(given_up)
        stack.games[0].resume()
        await heard(bus, 1)
    assert (await bob.post("quick-match", body))["id"] != hers["id"]


async def test_a_seek_that_waited_for_its_rating_is_as_old_as_the_request(new_stack):
    stack, asked, sent = new_stack(), asyncio.Queue(), []
    ann = await clients.Client(stack.url).register()
    async with Bus(stack.nats_url, "test") as bus:
        worker_id = (await heard(bus, 1)).owner("")
        await bus.subscribe(subjects.ANY_WORKER, sent.append)
        await bus.subscribe(subjects.worker(worker_id), sent.append)
        await bus.subscribe(subjects.QUERY, asked.put_nowait)
        await bus.flush()
        stack.leaderboards[0].pause()
        seeking = asyncio.create_task(ann.post("quick-match", {"game": "unsaid"}))
        while b'"GetSkill"' not in (await asked.get()).data:
            pass
        stalled_at_ms = system_clock()
        await asyncio.sleep(0.2)
        stack.leaderboards[0].resume()
        await seeking
        await bus.flush()
    seek = next(c for message in sent for c in commands_in(message) if c["type"] == "Seek")
    assert 0 < seek["issued_at_ms"] <= stalled_at_ms
