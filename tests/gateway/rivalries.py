"""Challenges and inboxes, for tests."""

import asyncio
import json

from tests.gateway.clients import WAIT_S, drop, until

CHALLENGE = {"game": "unsaid", "mode": "challenge"}


def entries(inbox):
    return [
        (item["kind"], item["state"], item["match_id"] or item["tournament_id"])
        for item in inbox["items"]
    ]


async def inbox_of(player, *wanted):
    """Waits until it holds exactly these kinds, states and ids."""

    async def reached():
        inbox = await player.get("me/inbox")
        return sorted(entries(inbox)) == sorted(wanted) and inbox

    return await until(reached)


async def frame_with(socket, condition):
    async with asyncio.timeout(WAIT_S):
        while not condition(frame := json.loads(await socket.recv())):
            pass
    return frame


async def take_turn(player, match_id):
    """The first to take a turn resigns first, and so loses."""
    await player.post(f"matches/{match_id}/join")
    await player.post(f"matches/{match_id}/moves", drop(0))
    return await player.post(f"matches/{match_id}/moves", {"n": 1, "type": "resign"})


async def raced(loser, winner, **terms):
    match_id = await loser.challenge(pace="anytime", **terms)
    for player in (loser, winner):
        await take_turn(player, match_id)
    return match_id
