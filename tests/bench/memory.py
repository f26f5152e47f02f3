"""Memory for each socket, and over a long spell of races."""

import asyncio
import statistics
import time

import psutil
import uvloop

from tests.bench import rig
from tests.support.stack import Stack
from wordrace_leaderboard.ingest.partition import GATHER_S
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.log.jetstream import make_log
from wordrace_shared.nats import streams
from wordrace_shared.nats.bus import Bus
from wordrace_shared.runtime.settings import Settings

SOCKETS = 10_000
SOAK_PAIRS = 50
SOAK_PAUSE_MS = 100
SOAK_SAMPLES = 60
FILL_MB = 640
FILL_MESSAGE_BYTES = 512
FILL_WRITERS = 100
MB = 1024 * 1024


def sockets():
    """Every socket is a signed-in player's, two to a race, which costs more than spectators do."""
    with rig.wordrace() as server:
        # A gateway of its own, so that the sockets can't reuse what the HTTP requests left free.
        gateway = server.stack.add("gateway")
        gateway.wait_ready()
        before = rig.resident_bytes(gateway.pid)
        opened = server.order("open_sockets", SOCKETS // 2, server.stack.urls[1])
        after = rig.resident_bytes(gateway.pid)
        assert opened == SOCKETS <= psutil.Process(gateway.pid).num_fds()
    return {
        "kb_per_socket": round((after - before) / SOCKETS / 1024, 1),
        "gateway_idle_mb": round(before / MB),
        "gateway_full_mb": round(after / MB),
    }


async def _fill_log(stack):
    async with Bus(stack.nats_url, "bench") as bus:
        log, taken = await make_log(bus, Settings().partitions), []
        keys = [new_id() for _ in range(FILL_WRITERS)]

        async def write(key):
            subject = subjects.log(log.partition_of(key), key)
            for _ in range(FILL_MB * MB // FILL_MESSAGE_BYTES // FILL_WRITERS // 10):
                await streams.append(bus, subject, bytes(FILL_MESSAGE_BYTES), after=None)

        async def read(partition):
            async with log.follow(partition, 0) as follower:
                while True:
                    await follower.take(wait_s=1)
                    await asyncio.sleep(0 if follower.pending else GATHER_S)

        async with asyncio.TaskGroup() as tasks:
            readers = [tasks.create_task(read(partition)) for partition in range(log.partitions)]
            for _ in range(10):
                await asyncio.gather(*map(write, keys))
                taken.append(round(rig.resident_bytes(stack.nats.pid) / MB))
            for reader in readers:
                reader.cancel()
    return taken


def filling():
    """NATS caches the blocks that are being read, and the soak is too short to fill one."""
    with Stack(games=0, gateways=0, leaderboards=0) as stack:
        taken = uvloop.run(_fill_log(stack))
    return {"filling_nats_most_mb": max(taken), "filling_nats_mb": taken}


def soak(seconds):
    """Each process's memory, as its median over each tenth of the time."""
    with rig.wordrace() as server:
        samples = {part: [] for part in server.pids if part != "postgres"}
        server.send("keep_racing", SOAK_PAIRS, SOAK_PAUSE_MS, seconds)
        for _ in range(SOAK_SAMPLES):
            time.sleep(seconds / SOAK_SAMPLES)
            for part, taken in samples.items():
                taken.append(rig.resident_bytes(*server.pids[part]) / MB)
        played = server.answer()
    step = SOAK_SAMPLES // 10
    tenths = {
        part: [round(statistics.median(mb[at : at + step]), 1) for at in range(0, len(mb), step)]
        for part, mb in samples.items()
    }
    growth = {
        f"soak_second_half_{part}_mb": round(mb[-1] - mb[4], 1) for part, mb in tenths.items()
    }
    return growth | {
        "soak_races": played["races"],
        "soak_moves": played["moves"],
        "soak_mb": tenths,
    }
