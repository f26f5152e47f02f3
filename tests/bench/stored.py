"""What each thing that an address can make takes for good, beside what it counts for."""

import asyncio

import asyncpg
import msgspec
import nats
import uvloop

from tests.bench import rig
from tests.gateway.clients import Client, drop, until
from tests.gateway.evenings import reading
from tests.leaderboard.projections import caught_up
from tests.support.stack import Stack
from wordrace_gateway.backend import peers
from wordrace_shared.runtime.settings import load_settings
from wordrace_shared.wire.moderation import MAX_REASON_CHARS
from wordrace_shared.wire.tournaments import MAX_ROUNDS

COUNT = 200
AT_ONCE = 40
LIMITS = {"WORDRACE_RATE_LIMITS": "on", "WORDRACE_LIMITS": "reports_at_address=off new_players=off"}


async def _play(player, match_id, drops):
    for move in (*map(drop, range(drops)), {"n": drops, "type": "resign"}):
        await player.post(f"matches/{match_id}/moves", move)


async def _daily(player, drops):
    match = await player.post("matches", {"game": "unsaid", "mode": "daily"})
    await _play(player, match["id"], drops)


async def _begun(player, match_id):
    await reading(player, f"matches/{match_id}", lambda seen: seen["status"] == "playing")


async def new_player(player, _):
    await player.register()


async def daily_of_one_drop(player, _):
    await _daily(player, 1)


async def endless_of_40_drops(player, _):
    await _play(player, await player.endless(), 40)


async def challenge_to_seven(player, others):
    match_id = await player.challenge(invite=[each.id for each in others])
    await player.post(f"matches/{match_id}/withdraw")


async def shortest_race(player, others):
    match_id = await player.challenge()
    await others[0].post(f"matches/{match_id}/join")
    await _begun(player, match_id)
    for each in (player, others[0]):
        await _play(each, match_id, 1)


async def race_of_three_bots(player, _):
    match_id = await player.challenge(seats=4, bots=["novice", "adept", "master"])
    await _begun(player, match_id)
    await _play(player, match_id, 1)
    while (await player.get(f"matches/{match_id}"))["status"] != "finished":
        await asyncio.sleep(2)


async def club_and_longest_tournament(player, _):
    club = await player.post("clubs", {"name": "Bench"})
    rounds = [{"game": "unsaid", "level": "easy"}] * MAX_ROUNDS
    await player.post(f"clubs/{club['id']}/tournaments", {"rounds": rounds})


async def longest_report(player, others):
    reason = "".join(chr(0x20000 + 83 * n) for n in range(MAX_REASON_CHARS))
    await player.post("reports", {"player_id": others[0].id, "reason": reason})


THINGS = (
    new_player,
    daily_of_one_drop,
    endless_of_40_drops,
    challenge_to_seven,
    shortest_race,
    race_of_three_bots,
    club_and_longest_tournament,
    longest_report,
)


async def _taken_kb(stack):
    """The streams as NATS counts them, and the tables and indexes without their dead rows."""
    await until(lambda: caught_up(load_settings(stack.env)))
    streams = (await asyncio.to_thread(stack.ask_jetstream, "STREAM.LIST"))["streams"]
    db = await asyncpg.connect(stack.database_url)
    await db.execute("VACUUM FULL")
    tables = await db.fetchval(
        "SELECT sum(pg_total_relation_size(relid))::bigint FROM pg_stat_user_tables"
    )
    await db.close()
    return (tables + sum(stream["state"]["bytes"] for stream in streams)) / 1000


async def _measure(stack):
    counted, found, gate = [], {}, asyncio.Semaphore(AT_ONCE)

    async def hear(message):
        counted.extend(msgspec.json.decode(message.data, type=peers.Audiences).stored.values())

    async def totals():
        await asyncio.sleep(2 * peers.AUDIENCE_PERIOD_S)
        return await _taken_kb(stack), sum(counted)

    async def make(thing, number):
        async with gate:
            await thing(players[number], [players[number - step] for step in range(1, 8)])

    async with await nats.connect(stack.nats_url_for("gateway"), inbox_prefix=b"bench") as bus:
        await bus.subscribe(peers.AUDIENCES, cb=hear)
        players = [await Client(stack.url).register() for _ in range(COUNT)]
        before = await totals()
        for thing in THINGS:
            await asyncio.gather(*(make(thing, number) for number in range(COUNT)))
            after = await totals()
            takes, counts = ((now - then) / COUNT for now, then in zip(after, before, strict=True))
            found[thing.__name__] = {"takes_kb": round(takes, 1), "counts_kb": round(counts, 1)}
            rig.say(f"stored, {thing.__name__}: {found[thing.__name__]}")
            before = after
    return found


def measure():
    with Stack(env=LIMITS) as stack:
        found = uvloop.run(_measure(stack))
    worst = max(each["takes_kb"] / each["counts_kb"] for each in found.values())
    return {"stored_vs_counted": round(worst, 2), "stored": found}
