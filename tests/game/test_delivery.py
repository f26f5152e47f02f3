"""`GameLink` and `Worker` on a real NATS, with a stand-in for the work and short leases."""

import asyncio
import contextlib

import msgspec
import pytest
from prometheus_client import REGISTRY

from tests.game.rig import code_of
from tests.gateway.clients import until
from tests.support.commands import commands_in
from wordrace_game.outbox import Outbox
from wordrace_game.store import expiry
from wordrace_game.worker import Worker
from wordrace_shared.contracts import commands as cmd
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.nats import game_link, heartbeats
from wordrace_shared.nats.bus import Message
from wordrace_shared.nats.rpc import encode
from wordrace_shared.runtime.clock import system_clock

COMMAND = cmd.GetVersion("somematch")


@pytest.fixture(autouse=True)
def _quick_renewals(monkeypatch):
    monkeypatch.setattr(game_link, "RENEW_AFTER_S", 0.1)


def as_command(message):
    return msgspec.convert(commands_in(message)[0], cmd.GetVersion)


class StandIn:
    """It answers when `may_answer` is set. While `held` is a list, messages wait in it."""

    def __init__(self, bus):
        self.bus, self.id, self.worker = bus, new_id(), Worker(Outbox(bus), self._answer)
        self.may_answer = asyncio.Event()
        self.copies, self.begun, self.expiries, self.held = 0, 0, [], None

    async def _answer(self, *_):
        self.begun += 1
        self.expiries.append(expiry.current_expiry.get().at_ms)
        await self.may_answer.wait()
        self.expiries.append(expiry.current_expiry.get().at_ms)
        return 7

    def _take(self, message):
        self.copies += 1
        (self.worker.take if self.held is None else self.held.append)(message)

    async def _beat(self):
        while True:
            heartbeats.announce(self.bus, self.id)
            await asyncio.sleep(0.05)

    async def has_copies(self, count):
        async def arrived():
            return self.copies >= count

        await until(arrived)


@contextlib.asynccontextmanager
async def linked(rig, count):
    """A link, and its workers: first the one that the command goes to."""
    link, workers = rig.link(), [StandIn(rig.bus) for _ in range(count)]
    await link.start()
    for each in workers:
        await rig.bus.subscribe(subjects.worker(each.id), each._take)
        each.beating = asyncio.create_task(each._beat())

    async def all_are_heard():
        return len(link.workers.formats()) == count

    await until(all_are_heard)
    try:
        yield link, *sorted(workers, key=lambda w: w.id != link.workers.owner(COMMAND.key))
    finally:
        for each in workers:
            each.beating.cancel()
            await each.worker.close()


async def test_a_slow_worker_keeps_its_place_and_its_command_and_does_the_work_once(rig):
    async with linked(rig, 2) as (link, slow, other):
        asking = asyncio.create_task(link.ask_json(COMMAND, 60))
        await slow.has_copies(4)
        assert slow.begun == 1  # Later, a copy that crosses the answer may begin again.
        slow.may_answer.set()
        assert bytes(await asking) == b"7"
        assert other.copies == 0
        assert slow.expiries[1] > slow.expiries[0]


async def test_a_command_that_was_lost_is_sent_again(rig):
    async with linked(rig, 1) as (link, worker):
        worker.held = []
        worker.may_answer.set()
        asking = asyncio.create_task(link.ask_json(COMMAND, 60))
        await worker.has_copies(1)
        worker.held = None
        assert bytes(await asking) == b"7"


async def test_every_copy_at_a_silent_worker_has_expired_before_another_gets_one(rig):
    async with linked(rig, 2) as (link, paused, other):
        expired = REGISTRY.get_sample_value("wordrace_expired_commands_total")
        paused.held = []
        asking = asyncio.create_task(link.ask_json(COMMAND, 60))
        await paused.has_copies(1)
        paused.beating.cancel()
        await other.has_copies(1)
        for message in paused.held:
            paused.worker.take(message)
        await paused.worker.close(grace_s=1)
        assert paused.begun == 0
        counted = REGISTRY.get_sample_value("wordrace_expired_commands_total") - expired
        assert counted == len(paused.held)
        other.may_answer.set()
        assert bytes(await asking) == b"7"


@pytest.mark.parametrize("reconnections", [1, 5])
async def test_a_reconnection_does_not_hurry_a_command_on_to_another_worker(rig, reconnections):
    async with linked(rig, 2) as (link, paused, other):
        paused.held, other.held = [], []
        delivery = link.send(COMMAND, lambda _: None, 60)
        await paused.has_copies(1)
        paused.beating.cancel()
        await rig.bus.flush()
        for _ in range(reconnections):
            link.workers.drop(paused.id)
            await rig.bus._reconnected()
            await asyncio.sleep(2 * game_link.RETRY_PAUSE_S)
        await other.has_copies(1)
        delivery.cancel()
        last, first = (as_command(each) for each in (paused.held[-1], other.held[0]))
        sent_at_ms = first.expires_at_ms - game_link.LEASE_S * 1000
        # Each worker's clock is read through its own heartbeats, so allow for their delay.
        assert sent_at_ms > last.expires_at_ms - game_link.LEASE_S * 1000 / 4


def test_a_late_heartbeat_does_not_set_a_workers_clock_back_but_a_run_of_them_does():
    workers, worker_id, hour_ms = heartbeats.Workers(), new_id(), 3_600_000

    def hours_ahead_after(hours):
        headers = {"Wordrace-Time": str(system_clock() + hours * hour_ms)}
        workers._hear(Message(None, data=worker_id.encode(), headers=headers))
        return round((workers.time_ms(worker_id) - system_clock()) / hour_ms)

    assert hours_ahead_after(5) == 5
    believed = [hours_ahead_after(2) for _ in range(heartbeats.CLOCK_READINGS)]
    assert believed == [5] * (heartbeats.CLOCK_READINGS - 1) + [2]


@pytest.mark.parametrize("ahead_ms", [-3_600_000, 3_600_000])
async def test_an_expiry_is_by_the_workers_clock_however_far_off_that_is(rig, ahead_ms):
    link, worker_id, sent = rig.link(), new_id(), asyncio.Queue()
    await link.start()
    await rig.bus.subscribe(subjects.worker(worker_id), sent.put_nowait)
    began_ms = system_clock() + ahead_ms
    rig.bus.post(subjects.WORKERS, worker_id.encode(), headers={"Wordrace-Time": str(began_ms)})

    async def heard():
        return link.workers.owner("")

    await until(heard)
    link.send(COMMAND, lambda _: None).cancel()
    copy = as_command(await sent.get())
    assert began_ms <= copy.issued_at_ms <= system_clock() + ahead_ms
    assert copy.expires_at_ms == copy.issued_at_ms + game_link.LEASE_S * 1000


async def test_with_no_worker_the_answer_is_unavailable(rig):
    assert await code_of(rig.link().ask_json(COMMAND, 0.3)) == "unavailable"


async def test_a_command_with_no_expiry_is_served_and_one_that_is_no_command_is_refused(rig):
    async with linked(rig, 1) as (_, worker):
        worker.may_answer.set()
        subject = subjects.worker(worker.id)
        as_first_sent = encode({"type": "GetVersion", "match_id": "somematch"})
        assert await rig.bus.request(subject, as_first_sent, 30) == b'{"ok":7}'
        assert b"internal_fault" in await rig.bus.request(subject, b'{"type":"Nonsense"}', 30)
