"""Plays races and tournaments while the faults happen, and then judges what is left."""

import asyncio
import functools
import random
import shutil
import time
from collections import Counter, defaultdict
from contextlib import AsyncExitStack
from dataclasses import dataclass

from tests.faults import checks, clubs, races, second_thoughts, table_checks, tournament_checks
from tests.faults.cluster import running_cluster
from tests.faults.history import History
from tests.faults.plan import inflict
from tests.faults.tournament_log import abandoned_matches, tally, tournaments_in
from tests.leaderboard.projections import caught_up, dump
from wordrace.check.command import check as check_stored
from wordrace.client import Client, Match, WordraceError
from wordrace_leaderboard.rebuild.command import rebuild
from wordrace_shared.contracts.errors import NoReply
from wordrace_shared.contracts.events import PlayerHidden

# However the faults fall, a healthy service answers within this.
PATIENCE_S = 120
# Past every deadline that a match can have.
LONGEST_MATCH_S = 8 * 24 * 3600


@dataclass
class Report:
    faults: Counter
    moves: int
    matches: int
    endings: int
    projected_rows: int
    withdrawals: int
    ban_entries: int
    # How many tournaments, rounds, cuts and so on the log has.
    tournaments: Counter
    longest_wait_s: float
    violations: list


async def _until(condition, timeout_s=PATIENCE_S, every_s=0.25):
    """Whether the coroutine function gave something true in time."""
    give_up_at = time.monotonic() + timeout_s
    while not await condition():
        if time.monotonic() > give_up_at:
            return False
        await asyncio.sleep(every_s)
    return True


async def _race_until(enough, index, clients, history, dice):
    while not enough.is_set():
        if index < len(races.LEVELS):
            await races.quick_match(*clients, history, dice, races.LEVELS[index])
        else:
            await races.challenge(*clients, history, dice)


async def _inflict_all(plan, moves, cluster, history, done, say):
    """Faults are spread evenly over the moves. They overlap, but a target must be ready again
    before its next.
    """
    busy = defaultdict(asyncio.Lock)

    async def progress(count):
        async def reached():
            return len(history.acknowledged) >= count

        assert await _until(reached, every_s=0.02), f"play stood still short of move {count}"

    async def one(fault):
        child = await inflict(fault, cluster)

        async def ready():
            assert child.running, f"{child.name} stopped by itself after: {fault}"
            return await asyncio.to_thread(child.is_ready)

        assert await _until(ready, every_s=0.1), f"{child.name} never got over: {fault}"
        done[fault.target.rstrip("-01"), fault.action] += 1
        busy[fault.target].release()

    step, reached = max(1, moves // (len(plan) + 1)), 0
    async with asyncio.TaskGroup() as tasks:
        for number, fault in enumerate(plan, 1):
            # Even a fault that is overdue waits for some play since the last.
            await progress(max(number * step, reached + step // 2))
            await busy[fault.target].acquire()
            reached = len(history.acknowledged)
            say(f"fault {number}, at move {reached}: {fault}")
            tasks.create_task(one(fault))
    await progress(max(moves, len(history.acknowledged) + 1))


async def _play(seed, plan, moves, groups, club_count, cluster, history, done, say, held):
    enough, stack = asyncio.Event(), cluster.stack
    seekers = await _make_seekers(cluster, held)
    registrar = await _new_client(cluster, held)
    try:
        async with asyncio.TaskGroup() as tasks:
            for index, clients in enumerate(groups):
                dice = random.Random(f"{seed}:{index}")
                tasks.create_task(_race_until(enough, index, clients, history, dice))
            for index, seeker in enumerate(seekers):
                dice = random.Random(f"{seed}:seeker:{index}")
                tasks.create_task(
                    second_thoughts.keep_seeking(enough, *seeker, history, stack, dice)
                )
            for index in range(club_count):
                dice = random.Random(f"{seed}:club:{index}")
                new_client = functools.partial(Client, cluster.url, patience_s=PATIENCE_S)
                night = clubs.Night(enough, new_client, stack, history, dice)
                tasks.create_task(clubs.keep_meeting(night, index, held))
            dice = random.Random(f"{seed}:host")
            tasks.create_task(second_thoughts.keep_banning(enough, registrar, stack, dice))
            try:
                await _inflict_all(plan, moves, cluster, history, done, say)
            finally:
                # After a failure too: Python 3.11's `wait_for` can swallow a task's cancellation.
                enough.set()
    except ExceptionGroup as failures:
        history.violations += [f"the races stopped: {error!r}" for error in _leaves(failures)]


def _leaves(error):
    if isinstance(error, ExceptionGroup):
        return [leaf for inner in error.exceptions for leaf in _leaves(inner)]
    return [error]


def _played_matches(entries):
    """Nobody is told of the matches of a draw that was abandoned, and nothing need end them."""
    abandoned = abandoned_matches(entries)
    return {key: found for key, found in checks.matches_in(entries).items() if key not in abandoned}


async def _read_entries(cluster):
    async with asyncio.timeout(PATIENCE_S):
        while True:
            try:
                return await checks.read_entries(cluster.stack.nats_url)
            except NoReply:
                await asyncio.sleep(0.25)


async def _check_viewers(cluster, history):
    for worker in cluster.stack.games:
        worker.kill()
        worker.start()
    await asyncio.to_thread(cluster.stack.wait_ready)
    few_at_once = asyncio.Semaphore(8)

    async def check(client, seen):
        async with few_at_once:
            try:
                truth = await client.get(f"/matches/{seen.id}", Match)
            except WordraceError as error:
                history.violations.append(f"{seen.id} can't be read: {error}")
            else:
                history.violations += checks.viewer_ended_right(seen, truth)

    await asyncio.gather(*(check(*ending) for each in history.endings.values() for ending in each))


async def _end_what_is_forgotten(cluster, history):
    """The matches and tournaments whose creators never heard of them. Returns the log."""
    entries = {}

    async def all_over():
        entries.update(await _read_entries(cluster))
        unended = list(tournament_checks.tournaments_end(history, tournaments_in(entries)))
        return not unended and all(map(checks.results_of, _played_matches(entries).values()))

    cluster.stack.advance(LONGEST_MATCH_S)
    await _until(all_over, every_s=1)
    return entries


async def _check_projections(cluster, history, tournaments):
    settings = cluster.settings
    if not await _until(lambda: caught_up(settings)):
        history.violations.append("the projections never caught up with the log")
    live = await dump(settings.database_url)
    history.violations += [f"the projector found damage: {row}" for row in live["damaged"]]
    await table_checks.check_seasons(history, tournaments, "before the rebuild")
    await rebuild(settings)
    await table_checks.check_seasons(history, tournaments, "after the rebuild")
    history.violations += checks.projections_equal(live, await dump(settings.database_url))
    return sum(map(len, live.values()))


async def _check_second_thoughts(cluster, history):
    """Returns how many bans and liftings the log has."""
    bans = None

    async def bans_are_logged():
        nonlocal bans
        bans = await second_thoughts.read_bans(cluster.settings.database_url)
        return bans

    if not await _until(bans_are_logged):
        history.violations.append("a ban never reached the log")
    entries = await _read_entries(cluster)
    history.violations += second_thoughts.nobody_is_seated_in_their_absence(history, entries)
    history.violations += second_thoughts.the_log_has_the_last_word_on_bans(bans or {}, entries)
    tournaments = tournaments_in(entries)
    history.violations += tournament_checks.bars_arrive(history, bans or {}, tournaments)
    return sum(len(checks.events_of(each, PlayerHidden)) for each in entries.values())


def _new_client(cluster, held):
    return held.enter_async_context(Client(cluster.url, patience_s=PATIENCE_S))


async def _make_seekers(cluster, held):
    seekers = []
    for pool in second_thoughts.POOLS:
        client = await _new_client(cluster, held)
        seekers.append((client, (await client.register(bot=pool[2])).id, pool))
    return seekers


async def _make_groups(cluster, count, held):
    """Two players and a spectator for each race."""
    new_client = functools.partial(_new_client, cluster, held)
    spectator = await new_client()
    groups = [(await new_client(), await new_client(), spectator) for _ in range(count)]
    for host, guest, _ in groups:
        await asyncio.gather(host.register(), guest.register())
    return groups


async def fault_run(
    seed, plan, moves, *, races_at_once, clubs_at_once=4, guarded=True, say=print, logs=None
):
    """Goes on until it has had every fault and at least `moves` moves, or a client is let down."""
    history, done, rows, bans = History(), Counter(), 0, 0
    async with running_cluster(guarded=guarded) as cluster, AsyncExitStack() as held:
        if logs:
            held.callback(shutil.copytree, cluster.stack.folder / "logs", logs, dirs_exist_ok=True)
        history.clock = lambda: cluster.stack.now().timestamp()
        groups = await _make_groups(cluster, races_at_once, held)
        await _play(seed, plan, moves, groups, clubs_at_once, cluster, history, done, say, held)
        history.violations += checks.nothing_crashed(cluster.stack.children)
        say("checking")
        entries = await _read_entries(cluster)
        history.violations += checks.moves_are_logged_once(history, checks.matches_in(entries))
        history.violations += checks.entries_are_in_order(entries)
        history.violations += tournament_checks.rounds_start_once(history, tournaments_in(entries))
        # The rest would only wait in vain on a log that is broken, or on races that were cut short.
        if not history.violations:
            bans = await _check_second_thoughts(cluster, history)
            await _check_viewers(cluster, history)
            entries = await _end_what_is_forgotten(cluster, history)
            tournaments = tournaments_in(entries)
            history.violations += checks.matches_have_one_result(history, _played_matches(entries))
            history.violations += tournament_checks.all_of_the_log(history, entries)
            await table_checks.check_tournaments(history, tournaments)
            rows = await _check_projections(cluster, history, tournaments)
            if not (checked := await check_stored(cluster.settings)).passed:
                history.violations.append(f"`wordrace check` found damage: {checked.text}")
    return Report(
        faults=done,
        moves=len(history.acknowledged),
        matches=len(_played_matches(entries)),
        endings=sum(map(len, history.endings.values())),
        projected_rows=rows,
        withdrawals=sum(map(len, history.seeking.values())),
        ban_entries=bans,
        tournaments=tally(tournaments_in(entries)),
        longest_wait_s=history.longest_wait_s,
        violations=history.violations,
    )
