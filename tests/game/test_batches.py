"""What is ready in one turn of the loop goes as one message, to whoever takes such messages."""

import asyncio
import json

import pytest

from tests.game.rig import ANN, BEN
from tests.gateway.clients import until
from tests.support.commands import commands_in
from wordrace_game.play import audiences
from wordrace_shared.contracts import commands as cmd
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.nats import batches, game_link, heartbeats
from wordrace_shared.nats.rpc import encode
from wordrace_shared.wire.matches import NewMatch
from wordrace_shared.wire.moves import Drop, Resign


class Gateway:
    """A link that notes the version of each change that comes to it in a batch."""

    @classmethod
    async def start(cls, rig):
        self = cls()
        self.link, self.versions = rig.link(), []
        await self.link.start()

        async def heard():
            return self.link.workers.owner("")

        self.worker = await until(heard)
        return self

    async def ask(self, command):
        return json.loads(bytes(await self.link.ask_json(command, 60)))

    async def watch(self, match_id):
        listeners = self.link.courier.listeners
        listeners[subjects.view(match_id)] = lambda it: self.versions.append(version_in(it))
        await self.ask(cmd.Look(match_id, None))

    async def endless(self, actor=ANN):
        return (await self.ask(cmd.Create(new_id(), actor, NewMatch("unsaid", "endless"))))["id"]


def version_in(change):
    return json.loads(change)["version"]


async def overhear(rig, subject):
    heard = []
    await rig.bus.subscribe(subject, heard.append)
    return heard


@pytest.fixture
async def gateway(rig):
    async with rig.service():
        made = await Gateway.start(rig)
        await asyncio.sleep(heartbeats.HEARTBEAT_S)
        rig.now_ms += 1
        yield made


async def test_a_turns_commands_go_as_one_message_and_their_replies_come_as_one(rig, gateway):
    sent = await overhear(rig, subjects.worker(gateway.worker))
    back = await overhear(rig, gateway.link.courier._address)
    keys = await asyncio.gather(*(gateway.ask(cmd.GetSigningKey()) for _ in range(50)))
    await gateway.ask(cmd.GetSigningKey())
    await rig.bus.flush()
    assert len(set(keys)) == 1
    assert [len(commands_in(message)) for message in sent] == [50, 1]
    assert [len(batches.decode_batch(message.data).items) for message in back] == [50, 1]


async def test_a_command_that_a_worker_does_not_know_spoils_no_other_in_its_batch(gateway):
    class FromALaterRelease(cmd.Command, tag="Later", frozen=True):
        pass

    asking = map(gateway.ask, (cmd.GetRules(), FromALaterRelease(), cmd.GetRules()))
    first, unknown, last = await asyncio.gather(*asking, return_exceptions=True)
    assert first == last and first["games"]
    assert isinstance(unknown, Refusal) and unknown.code == "internal_fault"


async def test_more_than_a_nats_message_holds_is_split_and_a_long_command_goes_alone(rig, gateway):
    sent = await overhear(rig, subjects.worker(gateway.worker))
    lengths = [batches.FULL_BYTES - 1000] * 20 + [batches.FULL_BYTES * 4]
    found = await asyncio.gather(*(gateway.ask(cmd.LookUpWord("A" * n)) for n in lengths))
    assert [len(each["word"]) for each in found] == lengths
    sizes = [len(each.data) for each in sent if batches.is_batch(each.data)]
    assert sum(sizes) > 2**20 > 3 * max(sizes)


async def test_a_worker_of_an_earlier_release_is_sent_each_command_alone(rig):
    link, worker = rig.link(), new_id()
    await link.start()
    sent = await overhear(rig, subjects.worker(worker))
    rig.bus.post(subjects.WORKERS, worker.encode())
    await until(lambda: asyncio.sleep(0, link.workers.owner("")))
    for _ in range(3):
        link.send(cmd.GetRules(), lambda _: None).cancel()
    await until(lambda: asyncio.sleep(0, len(sent) == 3))
    assert [json.loads(message.data)["type"] for message in sent] == ["GetRules"] * 3


async def test_a_batch_for_a_worker_that_has_gone_is_sent_on_without_waiting(
    rig, gateway, monkeypatch
):
    monkeypatch.setattr(game_link, "RENEW_AFTER_S", 3600)
    monkeypatch.setattr(game_link, "LEASE_S", 3600)
    gone = new_id()
    heartbeats.announce(rig.bus, gone)
    await until(lambda: asyncio.sleep(0, gateway.link.workers.heard(gone)))
    asking = asyncio.gather(*(gateway.ask(cmd.GetSigningKey()) for _ in range(40)))
    assert len(await asyncio.wait_for(asking, 60)) == 40
    assert not gateway.link.workers.heard(gone)


async def routes_of(rig, match_id, move, mover, *others):
    """Whether the move's change came on the subject, and in a batch to each gateway."""
    public = await overhear(rig, subjects.view(match_id))
    await rig.bus.flush()
    version = (await mover.ask(cmd.MakeMove(match_id, ANN.id, move)))["version"]
    for each in (mover, *others):
        await each.ask(cmd.GetSigningKey())
    on_subject = version in [version_in(message.data) for message in public]
    return [on_subject, *(version in each.versions for each in (mover, *others))]


async def test_a_change_goes_only_to_the_gateways_that_have_looked(rig, gateway):
    watching, idle = await Gateway.start(rig), await Gateway.start(rig)
    match_id = await gateway.endless()
    await gateway.watch(match_id)
    await watching.watch(match_id)
    await idle.watch(await idle.endless(BEN))
    everyone = (gateway, watching, idle)
    assert await routes_of(rig, match_id, Drop(0, 3), *everyone) == [False, True, True, False]
    assert await routes_of(rig, match_id, Resign(1), *everyone) == [True, False, False, False]


async def an_earlier_gateway_looks(rig, gateway, match_id, _):
    await rig.bus.request(subjects.worker(gateway.worker), encode(cmd.Look(match_id, None)), 60)


async def a_worker_comes_and_goes(rig, *_):
    heartbeats.announce(rig.bus, other := new_id())
    heartbeats.announce(rig.bus, other, leaving=True)


async def too_many_gateways_look(rig, _, match_id, monkeypatch):
    monkeypatch.setattr(audiences, "MAX_GATEWAYS", 1)
    await (await Gateway.start(rig)).watch(match_id)


async def too_many_matches_are_watched(_rig, gateway, _match_id, monkeypatch):
    monkeypatch.setattr(audiences, "MAX_MATCHES", 1)
    await gateway.ask(cmd.Look(await gateway.endless(BEN), None))


@pytest.mark.parametrize(
    "doubt",
    [
        an_earlier_gateway_looks,
        a_worker_comes_and_goes,
        too_many_gateways_look,
        too_many_matches_are_watched,
    ],
)
async def test_in_any_doubt_a_change_goes_on_its_subject(rig, gateway, monkeypatch, doubt):
    match_id = await gateway.endless()
    await gateway.watch(match_id)
    assert await routes_of(rig, match_id, Drop(0, 3), gateway) == [False, True]
    await doubt(rig, gateway, match_id, monkeypatch)
    assert await routes_of(rig, match_id, Drop(1, 4), gateway) == [True, False]
