"""What people wait for: a result on its leaderboard, a long game to load, and a start."""

import asyncio
import io
import json
import statistics
import time
from contextlib import redirect_stdout

import httpx
import uvloop
from websockets.asyncio.client import connect

from tests.bench import rig
from tests.launcher.serving import SERVE_DEFAULTS, api, serving
from tests.rules.measure import hinted
from tests.rules.newest import UNSAID
from tests.support.stack import scratch_folder
from wordrace_game.rules.game import Terms
from wordrace_game.rules.unsaid.moves import Drop
from wordrace_shared.contracts.events import decode_entry
from wordrace_shared.log.jetstream import open_log
from wordrace_shared.nats.bus import Bus

RESULTS = 25
LONG_GAME_MOVES = 5000
LONG_GAME_TRIES = 10
ENDLESS = {"game": "unsaid", "mode": "endless", "level": "easy"}


def result():
    with rig.wordrace() as server:
        took_ms = server.order("time_results", RESULTS)
    return {
        "result_to_board_ms": round(statistics.median(took_ms), 1),
        "result_to_board_worst_ms": round(max(took_ms), 1),
    }


async def _columns_to_survive(stack, match_id):
    """What the hints would play in a new Endless game, or None if they fill the board."""
    async with Bus(stack.nats_url, "bench") as bus:
        stored = await (await open_log(bus)).last(match_id)
    made = decode_entry(stored.data).events[0]
    position = UNSAID.start(Terms(made.mode, made.level, made.seed, made.setup, made.prize_paid))
    columns = []
    while not position.finished:
        columns.append(hinted(position))
        position = UNSAID.prize.apply(position, Drop(0, columns[-1]), 1)
    return columns if len(columns) == LONG_GAME_MOVES else None


async def play_long_game(stack, site, player):
    for _ in range(LONG_GAME_TRIES):
        match_id = api(stack.url, "POST", "/matches", ENDLESS, player)["id"]
        if columns := await _columns_to_survive(stack, match_id):
            break
    assert columns, "No game lasted."
    url = f"{site.replace('http', 'ws')}/api/v1/matches/{match_id}/ws"
    signed = {"Authorization": f"Bearer {player['token']}"}
    async with connect(url, additional_headers=signed, proxy=None) as socket:
        for n, column in enumerate(columns):
            await socket.send(json.dumps({"type": "drop", "n": n, "column": column}))
            while (frame := json.loads(await socket.recv()))["type"] != "ack":
                assert frame["type"] != "error", frame
    return match_id


async def _load_beside_another(url, long_id, other_id):
    """The time to load the long game, and the slowest reply about the other one meanwhile."""
    async with httpx.AsyncClient(base_url=f"{url}/api/v1/matches", trust_env=False) as client:

        async def look(match_id):
            began = time.perf_counter()
            reply = (await client.get(match_id, timeout=30)).raise_for_status()
            return (time.perf_counter() - began) * 1000, reply

        await asyncio.gather(look(other_id), look(other_id))
        loading, others_ms = asyncio.create_task(look(long_id)), []
        while not loading.done():
            others_ms.append((await look(other_id))[0])
            await asyncio.sleep(0.005)
    load_ms, reply = loading.result()
    assert reply.json()["seats"][0]["moves"] == LONG_GAME_MOVES
    return load_ms, max(others_ms)


def cold_game(runs):
    with rig.wordrace() as server:
        stack, taken = server.stack, []
        player = api(stack.url, "POST", "/players", {})
        long_id = uvloop.run(play_long_game(stack, stack.url, player))
        other_id = api(stack.url, "POST", "/matches", ENDLESS, player)["id"]
        for _ in range(runs):
            stack.games[0].stop()
            stack.games[0].start()
            stack.wait_ready()
            taken.append(uvloop.run(_load_beside_another(stack.url, long_id, other_id)))
    load_ms, stall_ms = map(statistics.median, zip(*taken, strict=True))
    return {"cold_game_ms": round(load_ms), "cold_game_others_worst_ms": round(stall_ms, 1)}


def warm_start(runs):
    """From running `wordrace serve` on a data folder that it has used before, until it's ready."""
    took_s = []
    with scratch_folder() as folder, redirect_stdout(io.StringIO()):
        for _ in range(1 + runs):
            began = time.perf_counter()
            with serving(folder / "data", env=dict.fromkeys(SERVE_DEFAULTS, "")) as served:
                took_s.append(time.perf_counter() - began)
                served.wait_ready()
    return {"warm_start_s": round(statistics.median(took_s[1:]), 2)}
