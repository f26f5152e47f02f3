"""Two of each service go from the first release's own code to the next release, under a race."""

import asyncio
import itertools
import json
import random

import pytest

from tests.faults import checks
from tests.faults.history import History
from tests.faults.races import play_on
from tests.faults.wires import Proxy, Wire
from tests.gateway import clients
from tests.gateway.host import run_admin
from tests.leaderboard.projections import caught_up, dump
from tests.support.environment import CHECKOUT
from tests.support.stack import Stack
from tests.upgrade import first_release, next_release
from wordrace.client import Client
from wordrace.errors import LaunchError
from wordrace.switch_on import switch_on
from wordrace_game.verify import read_record, verify
from wordrace_gateway.backend import database as gateway_database
from wordrace_leaderboard import database as leaderboard_database
from wordrace_shared.postgres.migrations import migrate
from wordrace_shared.runtime.settings import load_settings

pytestmark = pytest.mark.long
GUESS_DAILY = {"game": "guess", "mode": "daily"}


@pytest.fixture
async def old_stack(tmp_path):
    with await asyncio.to_thread(Stack, games=0, gateways=0, leaderboards=0) as stack:
        # The first release would need Alembic to make its own tables.
        for each in (gateway_database, leaderboard_database):
            await migrate(stack.database_url, each.MIGRATIONS, each.SCHEMA)
        env = first_release.unpack(CHECKOUT, tmp_path)
        for service in ("game", "leaderboard", "gateway") * 2:
            stack.add(service, env, first_release.__name__)
        await asyncio.to_thread(stack.wait_ready)
        yield stack


async def restart_as(child, release):
    await asyncio.to_thread(child.stop)
    assert child.exit_code == 0, child.log
    child.command[child.command.index("-m") + 1] = release.__name__
    child.start()
    await asyncio.to_thread(child.wait_ready)


async def rules_of_a_new_race(player):
    match_id = await player.challenge()
    await player.post(f"matches/{match_id}/withdraw")
    return (await player.get(f"matches/{match_id}/record"))["rules"]


async def use_everything(stack):
    """Through each gateway, and with enough matches that each worker all but surely gets some."""
    for url, other_url in itertools.permutations(stack.urls):
        ann, bob = await clients.Client(url).register(), await clients.Client(other_url).register()
        assert (await ann.get("today"))["notices"]["word_of_the_day"]
        assert (await ann.get("rules"))["games"].keys() == {"unsaid", "suit_spell"}
        assert {await rules_of_a_new_race(ann) for _ in range(4)} == {1}
        daily = await ann.post("matches", {"game": "suit_spell", "mode": "daily"})
        assert len((await ann.get(f"matches/{daily['id']}/preview?cards=2,0,5"))["word"]) == 3
        assert (await ann.request("POST", "matches", GUESS_DAILY)).is_client_error
        waiting = await ann.post("quick-match", {"game": "unsaid"})
        assert (await ann.post("quick-match", {"game": "unsaid"}))["id"] == waiting["id"]
        await ann.post(f"matches/{waiting['id']}/withdraw")
        assert await run_admin(stack, "ban", bob.id) == f"{bob.name} ({bob.id}) is banned."
        await ann.call("DELETE", "me")


async def test_a_race_goes_on_through_an_upgrade_and_new_rules_wait_for_the_host(old_stack):
    stack, settings = old_stack, load_settings(old_stack.env)
    history, dice = History(), random.Random(1)

    async def move(*seats):
        for live in seats * 2:
            await play_on(live, history, dice)

    fronts = [Wire("players", gateway.name, gateway.port) for gateway in stack.gateways]
    async with Proxy(*fronts) as front, Client(front.url) as ann, Client(front.url) as bob:
        await asyncio.gather(ann.register(), bob.register())
        race = await bob.join((await ann.create_match("unsaid", clock_s=900)).id)
        async with ann.connect(race.id) as hers, bob.connect(race.id) as his:
            await use_everything(stack)
            # First one of each kind, so that old and new of every kind work side by side.
            for pair in zip(stack.gateways, stack.games, stack.leaderboards, strict=True):
                for child in pair:
                    await asyncio.gather(restart_as(child, next_release), move(hers, his))
                    await use_everything(stack)

            # Until the switch, any one of them can go back, and then it holds the switch off.
            for child, kind in (
                (stack.gateways[0], "gateway"),
                (stack.games[0], "game service"),
                (stack.leaderboards[0], "leaderboard service"),
            ):
                await asyncio.gather(restart_as(child, first_release), move(hers, his))
                with pytest.raises(LaunchError, match=f"A {kind} knows only rules version 1"):
                    await switch_on(settings)
                await restart_as(child, next_release)
            await use_everything(stack)

            assert await switch_on(settings) == f"Switched on: {next_release.NEWEST}."
            await move(hers, his)
            await hers.resign()
            await his.resign()
            result = await hers.result()
        assert list(checks.viewer_ended_right(result, await ann.match(race.id))) == []

    cy = await clients.Client(stack.url).register()
    assert {await rules_of_a_new_race(cy) for _ in range(8)} == {next_release.RULES}
    assert (await cy.post("matches", GUESS_DAILY))["game"] == "guess"
    record = await cy.get(f"matches/{race.id}/record")
    assert record["rules"] == 1
    assert verify(read_record(json.dumps(record).encode())).startswith("The record holds")
    raced = {race.id: (await checks.read_matches(stack.nats_url))[race.id]}
    assert list(checks.moves_are_logged_once(history, raced)) == []
    await clients.until(lambda: caught_up(settings))
    projected = await dump(stack.database_url)
    assert (projected["damaged"], len(projected["hidden"])) == ([], 32)
    assert list(checks.nothing_crashed(stack.children)) == []
    assert not any("match_damaged" in child.log for child in stack.children)
