"""Two of each service go from the first release's own code to the next release, under a race."""

import asyncio
import contextlib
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
from tests.support.stack import SCHEMAS, Stack, wait_until
from tests.upgrade import first_release, next_release
from wordrace.client import Client, NewRound, Refused
from wordrace.errors import LaunchError
from wordrace.switch_on import switch_on
from wordrace_game.verify import read_record, verify
from wordrace_shared.postgres.migrations import migrate
from wordrace_shared.runtime.settings import load_settings

pytestmark = pytest.mark.long
GUESS_DAILY = {"game": "guess", "mode": "daily"}
ROUNDS = [NewRound("unsaid")]


@pytest.fixture
async def old_stack(tmp_path):
    with await asyncio.to_thread(Stack, games=0, gateways=0, leaderboards=0) as stack:
        env = first_release.unpack(CHECKOUT, tmp_path)
        # These are that release's own migrations. Its runner would need Alembic.
        for schema in SCHEMAS:
            folder = tmp_path / f"services/{schema}/wordrace_{schema}/migrations"
            await migrate(stack.database_url, folder, schema)
        for service in ("game", "leaderboard", "gateway") * 2:
            stack.add(service, env, first_release.__name__)
        await asyncio.to_thread(stack.wait_ready)
        yield stack


async def restart_as(child, release):
    await asyncio.to_thread(child.stop)
    assert child.exit_code == 0, child.log
    await start_as(child, release)


async def start_as(child, release):
    child.command[child.command.index("-m") + 1] = release.__name__
    child.start()
    await asyncio.to_thread(child.wait_ready)


async def cannot_go_back(child):
    await asyncio.to_thread(child.stop)
    assert child.exit_code == 0, child.log
    # A log apart: the first release writes a traceback for a request that its refusal cuts short.
    usual_log, child.log_path = child.log_path, child.log_path.with_suffix(".refused")
    with contextlib.suppress(LaunchError):
        await start_as(child, first_release)
    await asyncio.to_thread(wait_until, lambda: not child.running)
    assert child.exit_code and "from a later release" in child.log
    child.log_path = usual_log
    await start_as(child, next_release)


async def holds_the_switch_off(settings, kind):
    with pytest.raises(
        LaunchError, match=f"A {kind} knows only rules version 1 and events version 1"
    ):
        await switch_on(settings)


async def refuse_a_tournament(stack, host, club):
    before = await checks.read_entries(stack.nats_url)
    with pytest.raises(Refused, match="not_switched_on"):
        await host.create_tournament(club.id, ROUNDS)
    assert await host.club(club.id) == club
    after = await checks.read_entries(stack.nats_url)
    assert after.keys() == before.keys()
    assert {entry.v for entries in after.values() for entry in entries} == {1}


async def play_a_tournament(stack, club, *players):
    host, dice = players[0], random.Random(2)
    made = await host.create_tournament(club.id, ROUNDS)
    for each in players:
        await each.join_tournament(made.id)
    await host.start_round(made.id, 1)
    stack.advance(5)
    for each in players:
        async for match_id in each.rounds(made.id):
            async with each.connect(match_id) as live:
                await play_on(live, History(), dice)
                await live.resign()
            break
    async with host.follow(made.id) as live:
        await live.result()
    return await host.tournament_record(made.id)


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


async def test_a_race_goes_on_through_an_upgrade_and_new_rules_wait_for_the_host(
    old_stack, monkeypatch
):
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
            for child in (stack.gateways[0], stack.games[0], stack.leaderboards[0]):
                await asyncio.gather(restart_as(child, next_release), move(hers, his))
                await use_everything(stack)
            for child, kind in (
                (stack.gateways[1], "gateway"),
                (stack.games[1], "game service"),
                (stack.leaderboards[1], "leaderboard service"),
            ):
                await holds_the_switch_off(settings, kind)
                await asyncio.gather(restart_as(child, next_release), move(hers, his))
                await use_everything(stack)

            # Until the switch, a game service can go back. The others' tables have moved on.
            await asyncio.gather(restart_as(stack.games[0], first_release), move(hers, his))
            await restart_as(stack.games[0], next_release)
            for child in (stack.gateways[0], stack.leaderboards[0]):
                await cannot_go_back(child)
            await use_everything(stack)
            club = await bob.join_club((await ann.create_club("Early birds")).code)
            await refuse_a_tournament(stack, ann, await ann.club(club.id))

            assert await switch_on(settings) == f"Switched on: {next_release.NEWEST}."
            await move(hers, his)
            await hers.resign()
            await his.resign()
            result = await hers.result()
        assert list(checks.viewer_ended_right(result, await ann.match(race.id))) == []
        evening = await play_a_tournament(stack, club, ann, bob)

    cy = await clients.Client(stack.url).register()
    assert {await rules_of_a_new_race(cy) for _ in range(8)} == {next_release.RULES}
    assert (await cy.post("matches", GUESS_DAILY))["game"] == "guess"
    record = await cy.get(f"matches/{race.id}/record")
    assert record["rules"] == 1
    assert verify(read_record(json.dumps(record).encode())).startswith("The record holds")
    next_release.ship(monkeypatch.setitem, monkeypatch.setattr)
    assert "Rounds: 1. Players: 2. Moves: 4." in verify(evening)
    raced = {race.id: (await checks.read_matches(stack.nats_url))[race.id]}
    assert list(checks.moves_are_logged_once(history, raced)) == []
    await clients.until(lambda: caught_up(settings))
    projected = await dump(stack.database_url)
    assert (projected["damaged"], len(projected["hidden"])) == ([], 32)
    assert len(projected["results"]) == 2
    assert list(checks.nothing_crashed(stack.children)) == []
    assert not any("match_damaged" in child.log for child in stack.children)
