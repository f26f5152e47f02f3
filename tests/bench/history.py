"""How a move's latency grows with the log, and what NATS needs for each stored match.

The log is filled with copies of a short race that was really played, each under its own id. What
NATS and the projections index is matches, so their number counts for more than their length.
"""

import asyncio
import time
from contextlib import ExitStack
from dataclasses import replace

import uvloop

from tests.bench import moves, rig
from tests.launcher.serving import api
from tests.leaderboard.projections import caught_up
from tests.support.stack import wait_until
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.log.jetstream import open_log
from wordrace_shared.nats import streams
from wordrace_shared.nats.bus import Bus
from wordrace_shared.runtime.settings import load_settings

MATCHES = {"small": 10_000, "large": 100_000}
MATCHES_A_PLAYER = 10
WRITERS = 200
PROJECTION_TIMEOUT_S = 600


def _play_short_race(url):
    players = [api(url, "POST", "/players", {}) for _ in range(2)]
    match = api(url, "POST", "/matches", {"game": "unsaid", "mode": "challenge"}, players[0])
    path = f"/matches/{match['id']}"
    api(url, "POST", f"{path}/join", player=players[1])
    wait_until(lambda: api(url, "GET", path)["status"] == "playing")
    api(url, "POST", f"{path}/moves", {"n": 0, "type": "drop", "column": 3}, players[0])
    for n, player in zip((1, 0), players, strict=True):
        match = api(url, "POST", f"{path}/moves", {"n": n, "type": "resign"}, player)
    assert match["status"] == "finished"
    return match["id"], [player["id"] for player in players]


async def _copy_race(stack, match_id, player_ids, copies):
    """Returns the id of the last copy."""
    async with Bus(stack.nats_url, "bench") as bus:
        log = await open_log(bus)
        until = (await log.last(match_id)).sequence
        entries = [one.data async for batch in log.read(match_id, 0, until, 0) for one in batch]
        match_ids = [new_id() for _ in range(copies)]
        wanted = enumerate(match_ids)

        async def write():
            for number, key in wanted:
                subject = subjects.log(log.partition_of(key), key)
                for data in entries:
                    for seat, player_id in enumerate(player_ids):
                        stand_in = f"player{seat}{number // MATCHES_A_PLAYER:09}"
                        data = data.replace(player_id.encode(), stand_in.encode())
                    await streams.append(bus, subject, data, after=None)

        await asyncio.gather(*(write() for _ in range(WRITERS)))
    return match_ids[-1]


def _fill(stack, matches):
    copy_id = uvloop.run(_copy_race(stack, *_play_short_race(stack.url), matches - 1))
    assert api(stack.url, "GET", f"/matches/{copy_id}")["status"] == "finished"
    wait_until(lambda: uvloop.run(caught_up(load_settings(stack.env))), PROJECTION_TIMEOUT_S)


def _restarted_nats(stack):
    """Its memory and the time that it took. A restart drops the messages that it had cached."""
    stack.nats.stop()
    began = time.perf_counter()
    stack.nats.start()
    stack.wait_ready()
    return rig.resident_bytes(stack.nats.pid), time.perf_counter() - began


def measure(runs):
    with ExitStack() as held:
        servers = [replace(held.enter_context(rig.wordrace()), name=name) for name in MATCHES]
        for server in servers:
            _fill(server.stack, MATCHES[server.name])
            rig.say(f"The {server.name} log is filled and projected.")
        found = moves.interleaved(servers, moves.paced, runs)
        running = [rig.resident_bytes(server.stack.nats.pid) for server in servers]
        (small_bytes, _), (large_bytes, restart_s) = (_restarted_nats(s.stack) for s in servers)
    more = MATCHES["large"] - MATCHES["small"]
    return {
        "history_growth": round(found["large"]["p50_ms"] / found["small"]["p50_ms"], 2),
        "history_growth_p99": round(found["large"]["p99_ms"] / found["small"]["p99_ms"], 2),
        "nats_bytes_per_match": round((running[1] - running[0]) / more),
        "nats_restarted_bytes_per_match": round((large_bytes - small_bytes) / more),
        "nats_restart_s": round(restart_s, 2),
        "history": found,
    }
