"""A game that the services have never heard of, played through all three."""

import json

import pytest

from tests.gateway.clients import Client, playing, until
from tests.support.stack import Stack
from tests.upgrade import next_release
from wordrace_game.verify import read_record, verify


@pytest.fixture(scope="module")
def stack(shared_postgres):
    """A new installation, which switches the new rules on by itself."""
    with Stack(games=0, gateways=0, leaderboards=0, postgres=shared_postgres) as running:
        for service in ("game", "leaderboard", "gateway"):
            running.add(service, module=next_release.__name__)
        running.wait_ready()
        yield running


@pytest.fixture
async def ann(stack):
    return await Client(stack.url).register()


def guess(n, digit):
    return {"type": "guess", "n": n, "digit": digit}


async def test_it_is_raced_watched_ranked_replayed_and_verified(stack, ann, monkeypatch):
    bob, stranger = await ann.register(), Client(stack.url)
    match_id = await ann.challenge(game="guess", level="only")
    path = f"matches/{match_id}"
    await bob.post(f"{path}/join")
    stack.skip_countdown()
    async with ann.watch(match_id) as hers, stranger.watch(match_id) as watching:
        await hers.until(playing)
        await hers.move(guess(0, 0))
        await hers.send(guess(1, 0))
        assert (await hers.answer())["code"] == "guess_repeated"
        await bob.post(f"{path}/moves", guess(0, 4))
        await hers.catch_up(ann)
        assert [seat["guesses"] for seat in hers.match["seats"]] == [[0], []]
        await hers.move(guess(1, 9))
        await bob.post(f"{path}/moves", guess(1, 5))
        await watching.until(lambda match: match["status"] == "finished")
    seats, target = watching.match["seats"], int(watching.match["seed"], 16) % 10
    assert [seat["guesses"] for seat in seats] == [[0, 9], [4, 5]]
    assert [seat["score"] for seat in seats] == [11, 20 - abs(4 - target) - abs(5 - target)]

    async def ranked():
        return (await stranger.get("leaderboards/guess/challenge/only"))["entries"]

    assert {entry["player"]["name"] for entry in await until(ranked)} == {ann.name, bob.name}
    steps = (await stranger.get(f"{path}/replay"))["steps"]
    assert sorted(step["move"]["digit"] for step in steps) == [0, 4, 5, 9]
    record = await stranger.get(f"{path}/record")
    next_release.ship(monkeypatch.setitem, monkeypatch.setattr)
    assert verify(read_record(json.dumps(record).encode())).startswith("The record holds: Guess")


async def test_it_has_the_abilities_that_it_declares_and_no_others(ann):
    daily = f"matches/{(await ann.post('matches', {'game': 'guess', 'mode': 'daily'}))['id']}"
    await ann.post(f"{daily}/moves", guess(0, 7))
    assert await ann.get(f"{daily}/preview?digit=7") == {"tried": True}
    assert await ann.get(f"{daily}/preview?digit=3") == {"tried": False}
    assert await ann.refused("GET", f"{daily}/preview?digit=x") == (400, "bad_request")
    assert await ann.refused("GET", f"{daily}/preview?cards=1,2") == (400, "wrong_game")
    assert await ann.refused("POST", f"{daily}/moves", guess(1, 10)) == (400, "bad_request")
    hint = {"type": "hint", "n": 1}
    assert await ann.refused("POST", f"{daily}/moves", hint) == (400, "wrong_game")
    with_bot = {"game": "guess", "mode": "challenge", "bots": ["adept"]}
    assert await ann.refused("POST", "matches", with_bot) == (400, "bad_bots")
    unsaid = f"matches/{await ann.endless()}"
    assert await ann.refused("POST", f"{unsaid}/moves", guess(0, 1)) == (400, "wrong_game")
    assert await ann.refused("GET", f"{unsaid}/preview?digit=1") == (400, "wrong_game")


async def test_the_catalog_and_the_api_document_describe_it(ann):
    listing = (await ann.get("rules"))["catalog"]["guess"]
    assert (listing["moves"], listing["seat_fields"]) == (["guess", "resign"], ["guesses"])
    assert (listing["preview"], listing["house_bots"]) == ("digit", False)
    assert {"Guess", "Tried"} <= (await ann.get("/schema/openapi.json"))["components"][
        "schemas"
    ].keys()
