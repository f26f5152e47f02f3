"""The second opinion on a key never blocks play, and never takes a lag for a loss."""

import asyncio

import pytest

from tests.game.test_repository import Total, add
from tests.leaderboard.rig import eventually
from wordrace_game.installation import witness as asking
from wordrace_game.installation.witness import LeaderboardWitness
from wordrace_game.store.repository import Repository
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.errors import NoReply
from wordrace_shared.contracts.events import DamagedEntry
from wordrace_shared.log.memory import MemoryLog
from wordrace_shared.nats.bus import Bus
from wordrace_shared.nats.rpc import encode_answer
from wordrace_shared.runtime.tasks import Tasks


class Scripted(LeaderboardWitness):
    def __init__(self, answer, *, replicated=False):
        super().__init__(None, None, replicated=replicated)
        self._answer, self.asked = answer, 0

    async def entries_seen(self, key):
        self.asked += 1
        return await self._answer()


def totals(log, witness=None):
    return Repository(Total(), log, lambda: 0, max_settled=2, witness=witness)


async def test_an_entry_that_arrives_while_the_witness_is_asked_is_no_loss():
    log = MemoryLog()
    await totals(log).change("key", add(1))

    async def another_worker_goes_first():
        await totals(log).change("key", add(2))
        return 2

    assert await totals(log, Scripted(another_worker_goes_first)).get("key") == 3


async def test_it_is_asked_once_for_a_stored_key_and_never_for_a_new_one():
    log, witness = MemoryLog(), Scripted(lambda: asyncio.sleep(0, 1))
    for store, first in ((totals(log, witness), "make"), (totals(log, witness), "change")):
        await getattr(store, first)("key", add(1))
        await store.change("key", add(1))
        assert witness.asked == (first == "change")


async def test_a_cluster_that_is_short_is_unavailable_at_first_and_damaged_if_that_lasts(
    monkeypatch,
):
    log = MemoryLog()
    await totals(log).change("key", add(1))
    store = totals(log, Scripted(lambda: asyncio.sleep(0, 2), replicated=True))
    monkeypatch.setattr(asking, "monotonic", lambda: 0)
    with pytest.raises(NoReply):
        await store.change("key", add(1))
    monkeypatch.setattr(asking, "monotonic", lambda: asking.CLUSTER_LAG_S)
    with pytest.raises(DamagedEntry, match="has 1 of its entries, and had at least 2"):
        await store.change("key", add(1))
    assert (store.cached("key"), len(log.entries["key"])) == (None, 1)


async def test_a_silent_witness_is_waited_for_once_and_heard_again_when_it_is_back(new_stack):
    stack, tasks, questions = new_stack(games=0, gateways=0, leaderboards=0), Tasks(), []
    async with Bus(stack.nats_url, "tests") as bus:
        deaf = await bus.subscribe(subjects.SEEN, questions.append)
        witness = LeaderboardWitness(bus, tasks, replicated=False)
        assert [await witness.entries_seen(f"matchno{n}") for n in range(50)] == [None] * 50
        assert {question.data for question in questions} == {b"matchno0"}

        await deaf.close()
        await bus.subscribe(subjects.SEEN, lambda asked: bus.post(asked.reply, encode_answer(7)))
        await eventually(lambda: witness.entries_seen("matchno1"))
        await tasks.close()
