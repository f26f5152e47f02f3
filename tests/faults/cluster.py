"""Three NATS nodes, PostgreSQL and two of each service, with a proxy on every connection."""

import asyncio
import json
import re
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager

from tests.faults.wires import Proxy, Wire
from tests.support.stack import Stack
from wordrace.local.ports import LOOPBACK, reserve_port
from wordrace_shared.contracts import subjects
from wordrace_shared.runtime.settings import load_settings

PLAYERS = "players"


class Cluster:
    """`url` is a load balancer in front of the gateways. `settings` goes round the proxies."""

    def __init__(self, stack, held):
        self.stack, self.wires, self.url = stack, [], None
        self.settings = load_settings(stack.env)
        self._held = held

    def child(self, name):
        return next(child for child in self.stack.children if child.name == name)

    async def leader(self, partition):
        return await asyncio.to_thread(self.stack.nats_leader, subjects.log_stream(partition))

    def wires_between(self, name, others):
        """`others` is the start of the names at the far end."""
        return [
            wire
            for wire in self.wires
            if (wire.source == name and wire.destination.startswith(others))
            or (wire.destination == name and wire.source.startswith(others))
        ]

    async def _proxy(self, *wires):
        self.wires += wires
        return await self._held.enter_async_context(Proxy(*wires))

    async def _by_proxy(self, source, text, names_by_port):
        """`text`, with each address in it swapped for that of a new proxy."""
        ports = {
            str(port): (await self._proxy(Wire(source, name, port))).port
            for port, name in names_by_port.items()
        }
        return re.sub(rf"(?<=@{LOOPBACK}:)\d+", lambda old: str(ports.get(old[0], old[0])), text)

    async def _reroute_nats(self):
        nodes = self.stack.nats_nodes
        names = {
            int(json.loads(node.env["NATS_CLUSTER_LISTEN"]).rpartition(":")[2]): node.name
            for node in nodes
        }
        # Nodes also dial whatever their peers advertise, which would go round the proxies.
        nowhere = reserve_port(self._held.enter_context(ExitStack()))
        for node in nodes:
            node.kill()
            peers = {port: name for port, name in names.items() if name != node.name}
            node.env["NATS_ROUTES"] = await self._by_proxy(
                node.name, node.env["NATS_ROUTES"], peers
            )
            node.command += ["--cluster_advertise", f"{LOOPBACK}:{nowhere}"]
        for node in nodes:
            node.start()

    async def _add(self, service, index, guarded):
        stack, name = self.stack, f"{service}-{index}"
        nodes = {node.port: node.name for node in stack.nats_nodes}
        database = {} if service == "game" else {stack.postgres.port: stack.postgres.name}
        env = {
            "WORDRACE_NATS_URL": await self._by_proxy(name, stack.nats_url_for(service), nodes),
            "WORDRACE_DATABASE_URL": await self._by_proxy(name, stack.database_url, database),
        }
        if service == "game" and not guarded:
            stack.add(service, env, "tests.faults.unguarded")
        else:
            stack.add(service, env)

    async def start(self, guarded, services):
        await self._reroute_nats()
        if services:
            await self._add_services(guarded)
        await asyncio.to_thread(self.stack.wait_ready)

    async def _add_services(self, guarded):
        for service in ("game", "leaderboard", "gateway"):
            for index in range(2):
                await self._add(service, index, guarded)
        fronts = [Wire(PLAYERS, gateway.name, gateway.port) for gateway in self.stack.gateways]
        self.url = (await self._proxy(*fronts)).url


@asynccontextmanager
async def running_cluster(*, guarded=True, services=True):
    """The proxies run on the caller's loop, so anything that blocks belongs in a thread."""
    async with AsyncExitStack() as held:
        stack = await asyncio.to_thread(Stack, games=0, gateways=0, leaderboards=0, cluster=True)
        cluster = Cluster(held.enter_context(stack), held)
        await cluster.start(guarded, services)
        yield cluster
