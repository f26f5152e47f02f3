"""How around-me slows as a board grows tenfold: python -m tests.bench.ranks

Both boards are filled in random order by the projector's own ranking code. The time is that of a
query from NATS to the service to PostgreSQL and back, for players in the middle fifth of the board.
"""

import json
import random
import statistics
import time

import uvloop

from tests.leaderboard.histories import NOON_MS, player
from tests.leaderboard.rig import open_rig
from tests.support.stack import Stack
from wordrace_leaderboard import database
from wordrace_leaderboard.projections import boards, ranking
from wordrace_shared.contracts.queries import GetLeaderboard
from wordrace_shared.wire.standings import Leaderboard

PLAYERS = {"easy": 100_000, "hard": 1_000_000}
DISTINCT_SCORES = 50
BATCH = 5000
QUERIES = 500


async def fill(url, level, rng):
    """Returns the players in the order that plain sorting gives."""
    board, keys = boards.all_time(boards.series("unsaid", "challenge", level)), []
    writer = await database.open_writer(url, timeout_s=120)
    for first in range(0, PLAYERS[level], BATCH):
        wanted = {}
        for who in map(player, range(first, first + BATCH)):
            score = 50 * rng.randrange(DISTINCT_SCORES)
            key = boards.key(score, NOON_MS + rng.randrange(1000), who)
            wanted[who, board] = ranking.Place(who, board, key, score, "benchmarkmatch00")
            keys.append((key, who))
        async with database.transaction(writer) as db:
            await ranking.put(db, wanted)
    writer.terminate()
    return [who for _, who in sorted(keys)]


async def _measure(stack):
    rng = random.Random(1)
    async with open_rig(stack) as rig:
        rig.serve(1)
        order = {level: await fill(stack.database_url, level, rng) for level in PLAYERS}
        times_ms = {level: [] for level in PLAYERS}
        for _ in range(QUERIES):
            for level, size in PLAYERS.items():
                rank = rng.randrange(size * 2 // 5, size * 3 // 5)
                who = order[level][rank - 1]
                query = GetLeaderboard("unsaid", "challenge", level, around=who)
                began = time.perf_counter()
                page = await rig.ask(query, Leaderboard)
                times_ms[level].append((time.perf_counter() - began) * 1000)
                assert [entry.rank for entry in page.entries if entry.player.id == who] == [rank]
    small_ms, large_ms = map(statistics.median, times_ms.values())
    return {
        "rank_growth": round(large_ms / small_ms, 2),
        "around_100k_ms": round(small_ms, 2),
        "around_1m_ms": round(large_ms, 2),
    }


def measure():
    with Stack(games=0, gateways=0, leaderboards=0) as stack:
        return uvloop.run(_measure(stack))


if __name__ == "__main__":
    print(json.dumps(measure(), indent=2))
