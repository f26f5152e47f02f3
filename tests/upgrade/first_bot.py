"""Plays one round with the first release's own client: first_bot.py URL TOKEN MATCH_ID"""

import asyncio
import json
import sys

from wordrace import client as package
from wordrace_shared.wire.records import Record, Replay
from wordrace_shared.wire.standings import MatchList, Profile


async def main(url, token, match_id):
    assert not hasattr(package.Client, "join_club"), "this is today's client"
    async with package.Client(url, token) as client:
        await client.match(match_id)
        async with client.connect(match_id) as live:
            while await live.can_move():
                await live.drop(min(range(7), key=lambda index: len(live.seat.columns[index])))
            result = await live.result()
        while not (listed := (await client.get("/me/matches", MatchList)).matches):
            await asyncio.sleep(0.05)
        profile = await client.get(f"/players/{result.seats[0].player.id}", Profile)
        replay = await client.get(f"/matches/{match_id}/replay", Replay)
        await client.get("/live", MatchList)
        seen = {
            "status": result.status,
            "score": result.seats[0].score,
            "listed": [[match.id, match.seats[0].score] for match in listed],
            "played": [each.played for each in profile.statistics],
            "replayed": len(replay.steps) == result.seats[0].moves,
            "format": (await client.get(f"/matches/{match_id}/record", Record)).format,
        }
    print(json.dumps(seen))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
