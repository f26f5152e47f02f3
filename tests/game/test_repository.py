"""The one loop, with an aggregate that is no match, over the log in memory."""

import asyncio

import pytest

from tests.game.rig import code_of
from wordrace_game.aggregate import Aggregate, LastValue
from wordrace_game.store import cache, job
from wordrace_game.store.repository import Repository
from wordrace_shared.contracts.errors import Conflict, Refusal
from wordrace_shared.contracts.events import DamagedEntry, TimedOut
from wordrace_shared.log.memory import MemoryLog


class Total(Aggregate):
    """Any event would do. This one has a number in it."""

    def evolve(self, key, state, event, at_ms):
        return (state or 0) + event.seat


def totals(log, now_ms=0):
    return Repository(Total(), log, lambda: now_ms, max_settled=2)


def add(amount, most=1000):
    async def decision(draft):
        await asyncio.sleep(0)
        if (draft.before or 0) + amount > most:
            raise Refusal(409, "too_much", "That is too much.")
        draft.add(TimedOut(amount))

    return decision


async def test_two_writers_at_once_lose_nothing_and_pass_no_limit():
    log = MemoryLog()
    writers = [totals(log), totals(log)] * 8
    codes = await asyncio.gather(*(code_of(each.change("key", add(1, 10))) for each in writers))
    assert (codes.count(None), codes.count("too_much")) == (10, 6)
    assert await totals(log).get("key") == 10


async def test_a_refusal_is_never_made_on_a_stale_cache():
    log = MemoryLog()
    stale, other = totals(log), totals(log)
    await stale.change("key", add(10))
    await other.change("key", add(-10))
    assert await stale.change("key", add(5, most=10)) == 5


async def test_an_unknown_key_is_none_or_a_refusal_and_is_not_cached():
    store = totals(MemoryLog())
    assert await store.find("key") is None
    assert await code_of(store.get("key")) == "not_found"
    assert len(store._cache) == 0


async def test_time_never_runs_backwards_between_writers():
    log, seen = MemoryLog(), []
    await totals(log, now_ms=500).change("key", add(1))
    await totals(log, now_ms=400).change("key", lambda draft: seen.append(draft.now_ms))
    assert seen == [500]


async def test_a_damaged_entry_stops_a_fold_but_not_an_aggregate_that_needs_only_the_last():
    log = MemoryLog()
    for amount in (1, 2):
        await totals(log).change("key", add(amount))
    log.entries["key"][0] = b"nonsense"
    with pytest.raises(DamagedEntry):
        await totals(log).get("key")
    assert await Repository(LastValue(), log, int).get("key") == TimedOut(2)


async def test_retries_waiting_commands_and_the_cache_are_bounded(monkeypatch):
    store = totals(MemoryLog())
    crowd = [code_of(store.change("key", add(1))) for _ in range(cache.MAX_WAITING_COMMANDS + 1)]
    assert (await asyncio.gather(*crowd)).count("unavailable") == 1
    for key in ("second", "third"):
        await store.change(key, add(1))
    assert [store.cached(key) for key in ("key", "second", "third")] == [None, 1, 1]

    attempts = []

    def always_beaten(*arguments):
        attempts.append(arguments)
        asyncio.get_running_loop().call_soon(arguments[-1], Conflict())

    monkeypatch.setattr(job, "CONFLICT_PAUSE_S", 0)
    monkeypatch.setattr(store.log, "append", always_beaten)
    assert await code_of(store.change("key", add(1))) == "unavailable"
    assert len(attempts) == job.MAX_ATTEMPTS


async def test_a_command_that_is_cancelled_stores_nothing_and_holds_up_no_other():
    store, begun = totals(MemoryLog()), asyncio.Event()

    async def never_ends(draft):
        draft.add(TimedOut(100))
        begun.set()
        await asyncio.Event().wait()

    deciding, waiting, last = (
        asyncio.create_task(store.change("key", each)) for each in (never_ends, add(10), add(1))
    )
    await begun.wait()
    waiting.cancel()
    deciding.cancel()
    assert await last == 1


@pytest.mark.parametrize("hook", ["before_append", "appended", "_seen"])
async def test_a_fault_at_any_step_fails_that_command_alone(hook, monkeypatch):
    store = totals(MemoryLog())
    await store.change("key", add(1))
    sound = getattr(store, hook)

    def faulty(*_):
        monkeypatch.setattr(store, hook, sound)
        raise ZeroDivisionError

    monkeypatch.setattr(store, hook, faulty)
    first, second = await asyncio.gather(
        store.change("key", add(10)), store.change("key", add(100)), return_exceptions=True
    )
    assert isinstance(first, ZeroDivisionError)
    assert second == (101 if hook == "before_append" else 111)
