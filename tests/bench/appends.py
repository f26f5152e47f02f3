"""The log alone: guarded, synced appends of one move each, with no game, socket or projection.

No change to the services can make a move cheaper or quicker than this.
"""

import asyncio
import statistics
import time

import uvloop

from tests.bench import moves, rig
from tests.support.stack import Stack
from wordrace_shared.contracts.events import EVENT_VERSION, Entry, Moved, encode_entry
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.log.jetstream import make_log
from wordrace_shared.nats.bus import Bus
from wordrace_shared.runtime.clock import system_clock
from wordrace_shared.runtime.settings import Settings
from wordrace_shared.wire.moves import Drop


async def _run(stack, appends_each, per_s):
    async with Bus(stack.nats_url, "bench") as bus:
        log, took_ms = await make_log(bus, Settings().partitions), []
        used_s, began = -rig.cpu_s(stack.nats.pid), time.perf_counter()

        async def lane(number):
            key, sequence = new_id(), 0
            for n in range(appends_each):
                if per_s:
                    due = began + (n * moves.RACES + number) / per_s
                    await asyncio.sleep(due - time.perf_counter())
                entry = Entry(EVENT_VERSION, n + 1, system_clock(), (Moved(0, Drop(n, 3)),))
                sent = time.perf_counter()
                sequence = await log.append(key, encode_entry(entry), sequence)
                took_ms.append((time.perf_counter() - sent) * 1000)

        await asyncio.gather(*map(lane, range(moves.RACES)))
        per_s = len(took_ms) / (time.perf_counter() - began)
        used_s += rig.cpu_s(stack.nats.pid)
    return per_s, used_s * 1e6 / len(took_ms), statistics.quantiles(took_ms, n=100)[98]


def measure(runs):
    taken = []
    with Stack(games=0, gateways=0, leaderboards=0) as stack:
        for _ in range(runs):
            per_s, cpu_us, _ = uvloop.run(_run(stack, moves.FLAT_OUT_MOVES, None))
            *_, p99_ms = uvloop.run(_run(stack, moves.PACED_MOVES, moves.PACED_MOVES_PER_S))
            taken.append((per_s, cpu_us, p99_ms))
    per_s, cpu_us, p99_ms = map(statistics.median, zip(*taken, strict=True))
    return {
        "bare_appends_per_s": round(per_s),
        "bare_append_nats_cpu_us": round(cpu_us),
        "bare_append_p99_ms": round(p99_ms, 2),
    }
