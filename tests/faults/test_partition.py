import asyncio

import pytest

from tests.faults.cluster import running_cluster
from wordrace.client import Client
from wordrace_shared.contracts.errors import NoReply
from wordrace_shared.contracts.events import EVENT_VERSION, Entry, encode_entry
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.log.jetstream import LogStreams, make_log
from wordrace_shared.nats.bus import Bus
from wordrace_shared.runtime.process import keep_trying


async def until(condition):
    async with asyncio.timeout(90):
        while not await asyncio.to_thread(condition):
            await asyncio.sleep(0.1)


@pytest.mark.long
async def test_services_leave_a_nats_node_that_has_lost_its_cluster():
    async with running_cluster() as cluster, Client(cluster.url, patience_s=90) as ann:
        stack, node = cluster.stack, await cluster.leader(0)
        services = [*stack.games, *stack.gateways, *stack.leaderboards]
        to_nats = [wire for each in services for wire in cluster.wires_between(each.name, "nats")]
        to_node = [wire for wire in to_nats if wire.destination == node.name]
        elsewhere = [wire for wire in to_nats if wire not in to_node]
        await ann.register()
        match = await ann.create_match("unsaid", "endless")
        for wire in elsewhere:
            wire.cut()
        await until(lambda: all(wire.ends for wire in to_node))
        for wire in elsewhere:
            wire.mend()
        await asyncio.to_thread(stack.wait_ready)

        async with ann.connect(match.id) as live:
            for wire in cluster.wires_between(node.name, "nats"):
                wire.cut()
            await until(lambda: not stack.games[0].is_ready())
            assert (await live.drop(0)).moves == 1
        await until(lambda: not any(wire.ends for wire in to_node))


@pytest.mark.long
async def test_a_leader_that_has_been_replaced_unawares_is_not_believed():
    """Cut off from its peers, it answers reads for some seconds after they have chosen another."""

    async def patiently(attempt):
        return await asyncio.wait_for(keep_trying(attempt, asyncio.Event()), 90)

    async with running_cluster(services=False) as cluster:
        stack, key, entry = cluster.stack, new_id(), encode_entry(Entry(EVENT_VERSION, 1, 0, ()))
        async with Bus(stack.nats_url, "test") as bus:
            await patiently(lambda: make_log(bus, partitions=1, replicas=3))
        node = await cluster.leader(0)
        urls = stack.nats_url.split(",")
        own_url = urls.pop(stack.nats_nodes.index(node))
        async with Bus(own_url, "test") as near, Bus(",".join(urls), "test") as far:
            stranded, others = LogStreams(near, 1), LogStreams(far, 1)
            assert await patiently(lambda: stranded.last(key)) is None
            for wire in cluster.wires_between(node.name, "nats"):
                wire.stall()
            sequence = await patiently(lambda: others.append(key, entry, 0))
            for read in (stranded.last(key), stranded.at(0, sequence)):
                with pytest.raises(NoReply):
                    await read
            assert (await patiently(lambda: others.last(key))).sequence == sequence
