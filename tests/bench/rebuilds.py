"""How fast `wordrace rebuild` reads a log, at two sizes: python -m tests.bench.rebuilds"""

import asyncio
import datetime as dt
import json
import random
import time

import uvloop

from tests.leaderboard.histories import DAY_MS, NOON_MS, TODAY, deal, player, race
from tests.leaderboard.projections import dump
from tests.leaderboard.rig import open_rig
from tests.support.stack import Stack
from wordrace_leaderboard.rebuild.command import rebuild

MATCHES = (1000, 4000)
WRITERS = 16


def history(rng, number):
    """Every other match is a whole rated Unsaid race, and the rest are Suit Spell Dailies."""
    days_ago = rng.randrange(30)
    if number % 2:
        return deal(player(number), TODAY - dt.timedelta(days=days_ago), rng.randrange(60))
    seated = [player(n) for n in rng.sample(range(number + 100), 2)]
    return race(
        {who: 50 * rng.randrange(200) for who in seated},
        changes={who: rng.randint(-40, 40) for who in seated},
        at_ms=NOON_MS - days_ago * DAY_MS,
        moves=120,
        tags=("echo", "mirror"),
    )


async def _measure(stack):
    rng, written, figures = random.Random(1), 0, {}
    async with open_rig(stack) as rig:
        for name, matches in zip(("small", "large"), MATCHES, strict=True):
            more = [history(rng, number) for number in range(written, matches)]
            await asyncio.gather(*(rig.append(*more[n::WRITERS]) for n in range(WRITERS)))
            written = matches
            began = time.perf_counter()
            events = await rebuild(rig.settings)
            took_s = time.perf_counter() - began
            assert len((await dump(stack.database_url))["matches"]) == matches
            figures[f"rebuild_{name}_events"] = events
            figures[f"rebuild_{name}_events_per_s"] = round(events / took_s)
    return figures


def measure():
    env = {"WORDRACE_PARTITIONS": None}
    with Stack(games=0, gateways=0, leaderboards=0, env=env) as stack:
        return uvloop.run(_measure(stack))


if __name__ == "__main__":
    print(json.dumps(measure(), indent=2))
