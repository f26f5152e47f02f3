import asyncio

from tests.faults.cluster import running_cluster
from wordrace.client import Client


async def until(condition):
    async with asyncio.timeout(90):
        while not await asyncio.to_thread(condition):
            await asyncio.sleep(0.1)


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
