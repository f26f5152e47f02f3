"""What a race takes on disk once NATS has compressed it, and what reading it then costs others.

The log has one partition, so that blocks fill soon and every race shares the old matches' stream.
"""

import statistics
import time

from tests.bench import neighbours, rig
from tests.damage import harm
from tests.launcher.serving import api
from wordrace.local.nats import store_of
from wordrace_shared.contracts import subjects

PAIRS = 150
FULL_BLOCKS = 5
SPELL_S = 10
MAX_SPELLS = 100
# NATS forgets a block that nobody has read for 10 seconds.
FORGOTTEN_S = 12
READINGS = 4


def _blocks(stack):
    return harm.blocks(stack.folder, subjects.log_stream(0), stack.nats.name)


def _state(stack):
    return stack.ask_jetstream(f"STREAM.INFO.{subjects.log_stream(0)}")["state"]


def _fill(server):
    """Whole races of two. Returns how many."""
    races = 0
    for _ in range(MAX_SPELLS):
        races += server.order("keep_racing", PAIRS, 0, SPELL_S)["races"]
        if len(_blocks(server.stack)) > FULL_BLOCKS:
            return races
    raise AssertionError("The blocks never filled.")


def _old_matches(stack):
    """For each reading, a match from the middle of each full block."""
    state = _state(stack)
    per_block = state["messages"] * (1 - _blocks(stack)[-1].stat().st_size / state["bytes"])
    per_block /= len(_blocks(stack)) - 1
    for reading in range(READINGS):
        wanted = (round(per_block * (block + 0.5)) + reading for block in range(FULL_BLOCKS))
        asking = f"STREAM.MSG.GET.{subjects.log_stream(0)}"
        found = (stack.ask_jetstream(asking, {"seq": sequence}) for sequence in wanted)
        yield [each["message"]["subject"].rpartition(".")[2] for each in found]


def _read_beside_races(server):
    stack, took_ms = server.stack, []
    readings = list(_old_matches(stack))
    for child in (stack.games[0], stack.nats):
        child.stop()
    for child in (stack.nats, stack.games[0]):
        child.start()
    stack.wait_ready()
    server.order("start_neighbours", neighbours.RACES)
    for match_ids in readings:
        time.sleep(FORGOTTEN_S)
        for match_id in match_ids:
            began = time.perf_counter()
            assert api(stack.url, "GET", f"/matches/{match_id}")["status"] == "finished"
            took_ms.append((time.perf_counter() - began) * 1000)
    return took_ms, server.order("stop_neighbours")


def measure():
    with rig.wordrace(partitions=1) as server:
        races, stack = _fill(server), server.stack
        raw_bytes, open_bytes = _state(stack)["bytes"], _blocks(stack)[-1].stat().st_size
        files = (path for path in store_of(stack.nats).rglob("*") if path.is_file())
        full_bytes = sum(path.stat().st_size for path in files) - open_bytes
        reads_ms, acks_ms = _read_beside_races(server)
    return {
        "kb_per_race": round(full_bytes / (races * (1 - open_bytes / raw_bytes)) / 1024, 1),
        "uncompressed_kb_per_race": round(raw_bytes / races / 1024, 1),
        "disk_races": races,
        "old_match_ms": round(statistics.median(reads_ms)),
        "old_match_worst_ms": round(max(reads_ms)),
        "beside_old_match_p50_ms": round(statistics.median(acks_ms), 1),
        "beside_old_match_worst_ms": round(max(acks_ms), 1),
    }
