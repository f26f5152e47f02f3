"""Two game workers and two gateways, with no player tied to any of them."""

import asyncio
from collections import defaultdict

import pytest

from tests.gateway.clients import WAIT_S, Client, drop, playing, until
from tests.support.stack import Stack


@pytest.fixture(scope="module")
def stack(shared_postgres):
    with Stack(postgres=shared_postgres, games=2, gateways=2) as running:
        yield running


@pytest.fixture
def doors(stack):
    return [Client(url) for url in stack.urls]


async def play_to_the_end(player, watcher, other_door):
    """Every move goes through both gateways at once, by socket and by HTTP."""
    path = f"matches/{watcher.match['id']}/moves"
    while not (seat := watcher.match["seats"][watcher.match["you"]])["finished"]:
        move = drop(seat["moves"], min(range(7), key=lambda column: len(seat["columns"][column])))
        await asyncio.gather(watcher.send(move), player.at(other_door.url).post(path, move))
        assert await watcher.answer() == {"type": "ack", "n": move["n"]}
        assert watcher.match["seats"][watcher.match["you"]]["moves"] == move["n"] + 1


async def test_a_whole_race_has_one_history_one_result_and_one_rematch(stack, doors):
    ann, bob = [await door.register() for door in doors]
    match_id = await ann.challenge(level="hard")
    path = f"matches/{match_id}"
    async with (
        ann.watch(match_id) as first,
        bob.watch(match_id) as second,
        doors[0].watch(match_id) as near,
        doors[1].watch(match_id) as far,
    ):
        await bob.post(f"{path}/join")
        stack.skip_countdown()
        await asyncio.gather(first.until(playing), second.until(playing))
        await asyncio.gather(
            play_to_the_end(ann, first, doors[1]), play_to_the_end(bob, second, doors[0])
        )
        again = await asyncio.gather(ann.post(f"{path}/rematch"), bob.post(f"{path}/rematch"))
        for watcher, client in ((first, ann), (second, bob), (near, doors[1]), (far, doors[0])):
            await watcher.catch_up(client)

    match, record = far.match, await doors[0].get(f"{path}/record")
    assert (match["status"], match["winners"]) == ("finished", record["winners"])
    for seat, recorded in zip(match["seats"], record["seats"], strict=True):
        assert len(recorded["moves"]) == seat["moves"] >= 49
        assert recorded["score"] == seat["score"]

    assert {each["id"] for each in again} == {match["next_match_id"]}
    rematch = await ann.get(f"matches/{match['next_match_id']}")
    assert {seat["player"]["id"] for seat in rematch["seats"]} == {ann.id, bob.id}
    assert rematch["commitment"] != match["commitment"]

    async def ranked():
        board = await doors[1].get("leaderboards/unsaid/challenge/hard")
        return len(board["entries"]) == 2 and board["entries"]

    assert {row["player"]["id"]: row["score"] for row in await until(ranked)} == {
        seat["player"]["id"]: seat["score"] for seat in match["seats"]
    }


async def find_rival(player, doors):
    """Asks through each of these gateways at once, and then waits as the API's manual says."""
    wanted = {"game": "unsaid", "level": "easy"}
    matches = await asyncio.gather(*(player.at(d.url).post("quick-match", wanted) for d in doors))
    match_id = matches[0]["id"]
    async with asyncio.timeout(2 * WAIT_S):
        while True:
            async with player.watch(match_id) as watcher:
                await watcher.until(
                    lambda match: len(match["seats"]) == 2 or match["next_match_id"]
                )
            if watcher.match["status"] != "cancelled":
                return match_id
            match_id = watcher.match["next_match_id"]


async def test_200_who_ask_for_a_quick_match_at_once_are_all_paired_and_seated_once(doors):
    players = await asyncio.gather(*(doors[n % 2].register() for n in range(200)))
    # One in five taps twice, and the second tap goes to the other gateway.
    found = await asyncio.gather(
        *(find_rival(player, [player] if n % 5 else doors) for n, player in enumerate(players))
    )
    pairs = defaultdict(set)
    for player, match_id in zip(players, found, strict=True):
        pairs[match_id].add(player.id)
    assert len(pairs) == 100
    for match_id, pair in pairs.items():
        match = await doors[0].get(f"matches/{match_id}")
        assert match["rated"]
        assert match["status"] in ("countdown", "playing")
        assert sorted(seat["player"]["id"] for seat in match["seats"]) == sorted(pair)

    for player, match_id in zip(players, found, strict=True):

        async def has_no_other_seat(player=player, match_id=match_id):
            matches = (await player.get("me/matches"))["matches"]
            return [each["id"] for each in matches if each["status"] != "cancelled"] == [match_id]

        await until(has_no_other_seat)
