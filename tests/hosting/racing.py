"""A race whose moves travel on WebSockets. As a script, it plays one at the address given."""

import asyncio
import secrets
import sys

from wordrace.client import Client

DROPS = 5
PATIENCE_S = 30


def race_on_sockets(url, once_joined=lambda: None):
    """Returns the match's status, once each player's own socket has told them how it ended."""
    return asyncio.run(_race(url, once_joined))


async def _race(url, once_joined):
    async with Client(url, patience_s=PATIENCE_S) as ada, Client(url) as grace:
        for player in (ada, grace):
            await player.register(f"Racer{secrets.randbelow(10**8)}")
        match = await ada.create_match("unsaid", level="easy")
        await grace.join(match.id)
        once_joined()
        first, second = await asyncio.gather(_play(ada, match.id), _play(grace, match.id))
    assert [seat.moves for seat in first.seats] == [DROPS + 1] * 2
    assert [seat.score for seat in first.seats] == [seat.score for seat in second.seats]
    return first.status


async def _play(player, match_id):
    async with player.connect(match_id) as live:
        assert await live.can_move()
        for column in range(DROPS):
            await live.drop(column)
        await live.resign()
        return await live.result()


if __name__ == "__main__":
    print(race_on_sockets(sys.argv[1]))
