"""Stands in for the game service and the gateway: it writes the log, and asks queries."""

import asyncio
import time
from contextlib import asynccontextmanager, suppress

import msgspec

from tests.leaderboard.projections import caught_up
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.queries import GetLeaderboard
from wordrace_shared.log.jetstream import make_log
from wordrace_shared.nats import streams
from wordrace_shared.nats.bus import Bus
from wordrace_shared.nats.rpc import ask_leaderboard
from wordrace_shared.runtime.settings import load_settings
from wordrace_shared.wire.standings import Leaderboard

PATIENCE_S = 60


class Rig:
    def __init__(self, stack, log):
        self.stack, self.log, self.bus = stack, log, log.bus
        self.settings = load_settings(stack.env)

    async def append(self, *histories):
        for key, entries in histories:
            subject = subjects.log(self.log.partition_of(key), key)
            for data in entries[:-1]:
                self.bus.post(subject, data)
            assert b"error" not in await self.bus.request(subject, entries[-1], PATIENCE_S)

    async def replace_log(self):
        for partition in range(self.log.partitions):
            path = f"STREAM.DELETE.{subjects.log_stream(partition)}"
            await streams.api(self.bus, path, None, dict, PATIENCE_S)
        await make_log(self.bus, self.log.partitions)

    def serve(self, count):
        started = [self.stack.add("leaderboard") for _ in range(count)]
        self.stack.wait_ready()
        return started

    async def ask(self, query, kind):
        return msgspec.json.decode(await ask_leaderboard(self.bus, query, timeout_s=10), type=kind)

    async def board(self, level="hard", **options):
        page = await self.ask(GetLeaderboard("unsaid", "challenge", level, **options), Leaderboard)
        return [(entry.player.id, entry.score) for entry in page.entries]

    async def board_becomes(self, expected, **options):
        async def reached():
            with suppress(Refusal):
                return await self.board(**options) == expected

        await eventually(reached)

    async def settle(self):
        await eventually(lambda: caught_up(self.settings))


async def eventually(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not await condition():
        assert time.monotonic() < deadline, f"still false after {PATIENCE_S} s"
        await asyncio.sleep(0.1)


@asynccontextmanager
async def open_rig(stack):
    async with Bus(stack.nats_url, "tests") as bus:
        yield Rig(stack, await make_log(bus, load_settings(stack.env).partitions))
