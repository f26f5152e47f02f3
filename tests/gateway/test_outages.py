"""Races while the processes under them stop, die and come back."""

import asyncio
import json

import asyncpg
import nats
import pytest
from structlog.testing import capture_logs

from tests.faults.second_thoughts import read_bans
from tests.gateway.clients import Client, drop, playing, until
from tests.gateway.host import run_admin
from tests.support.commands import commands_in
from tests.support.stack import Stack
from wordrace_shared.contracts import subjects


@pytest.fixture(scope="module")
def pairs():
    with Stack(games=2, gateways=2, light=True) as running:
        yield running


@pytest.fixture
def stack(pairs):
    """Two workers and two gateways, with every process put back after each test."""
    yield pairs
    for child in pairs.children:
        if child.paused:
            child.resume()
        if not child.running:
            child.start()
    pairs.wait_ready()


async def readiness(client):
    response = await client.request("GET", "/readyz")
    assert (response.status_code == 200) == response.json()["ready"]
    return response.json()


async def wait_for(client, part, wanted):
    async def reached():
        return (await readiness(client))[part] == wanted

    await until(reached)


async def test_two_gateways_serve_one_race_through_the_death_of_each_worker(stack, ann, bob):
    bob, stranger = bob.at(stack.urls[1]), Client(stack.urls[1])
    match_id = await ann.challenge(listed=True)
    await bob.post(f"matches/{match_id}/join")
    stack.skip_countdown()
    async with (
        ann.watch(match_id) as first,
        bob.watch(match_id) as second,
        stranger.watch(match_id) as spectator,
    ):

        async def spectator_is_counted():
            live = (await ann.get("live"))["matches"]
            return [each["spectators"] for each in live if each["id"] == match_id] == [1]

        await until(spectator_is_counted)
        await asyncio.gather(first.until(playing), second.until(playing))
        for worker in stack.games:
            await asyncio.gather(first.drop(), second.drop())
            worker.kill()
            await asyncio.gather(first.drop(), second.drop())
            worker.start()
            worker.wait_ready()
        for watcher, client in ((first, ann), (second, bob), (spectator, stranger)):
            await watcher.catch_up(client)
            assert [seat["moves"] for seat in watcher.match["seats"]] == [4, 4]


async def test_a_change_to_a_player_reaches_the_other_gateway(stack, ann):
    phone = await Client(stack.urls[1]).sign_in((await ann.post("me/link"))["code"])
    async with phone.watch(await ann.endless()) as watcher:
        await ann.call("PATCH", "me", {"name": "Renamed Elsewhere"})
        await watcher.until(lambda _: watcher.names == ["Renamed Elsewhere"])
        await ann.post("me/sign-out-others")
        assert await watcher.closed() == 4401
    assert await phone.refused("GET", "me") == (401, "unauthorized")


async def test_a_race_goes_on_after_nats_restarts(stack, stranger, ann):
    match_id = await ann.endless()
    async with ann.watch(match_id) as player, stranger.watch(match_id) as spectator:
        await player.drop()
        stack.nats.kill()
        await wait_for(stranger, "ready", False)
        assert (await stranger.request("GET", "/healthz")).status_code == 200
        stack.nats.start()
        stack.wait_ready()
        await player.drop()
        await spectator.until(lambda match: match["seats"][0]["moves"] == 2)
        await spectator.catch_up(stranger)


async def test_a_last_change_that_was_never_published_is_found(stack, stranger, ann):
    """The match's last entry is put straight into the log, as if its worker then died."""
    match_id = await ann.endless()
    async with stranger.watch(match_id) as spectator, await nats.connect(stack.nats_url) as admin:
        entries = await admin.subscribe(f"wr.log.*.{match_id}")
        await admin.flush()
        await ann.post(f"matches/{match_id}/moves", drop(0))
        stored = await entries.next_msg(30)
        entry = json.loads(stored.data)
        entry |= {"number": entry["number"] + 1, "events": [entry["events"][0] | {"move": drop(1)}]}
        await admin.jetstream().publish(stored.subject, json.dumps(entry).encode())
        await spectator.until(lambda match: match["seats"][0]["moves"] == 2)


async def test_a_race_outlasts_postgres_even_through_a_gateway_restart(stack, stranger, ann):
    match_id, gateway = await ann.endless(), stack.gateways[0]
    revoked = await stranger.sign_in((await ann.post("me/link"))["code"])
    await ann.post("me/sign-out-others")
    stack.postgres.pause()
    await wait_for(stranger, "database", False)
    moves = f"matches/{match_id}/moves"
    assert await revoked.refused("POST", moves, drop(0)) == (401, "unauthorized")
    await ann.post(moves, drop(0))
    stack.postgres.resume()
    stack.postgres.stop()

    async with ann.watch(match_id) as watcher:
        await watcher.drop()
        await asyncio.to_thread(gateway.stop)
        assert (await watcher.closed(), gateway.exit_code) == (1012, 0)
    gateway.start()
    gateway.wait_ready()

    forged = Client(ann.url, ann.token[:-32] + "0" * 32)
    assert await forged.refused("POST", moves, drop(2)) == (401, "unauthorized")
    assert await ann.refused("POST", "me/link") == (503, "unavailable")
    async with ann.watch(match_id) as watcher, revoked.watch(match_id) as outcast:
        await watcher.drop()
        assert watcher.names == ["Player"]
        stack.postgres.start()
        await watcher.until(lambda _: watcher.names == [ann.name])
        assert await outcast.closed() == 4401


async def test_an_erasure_that_the_log_missed_is_finished_by_another_gateway(stack, ann):
    async with await nats.connect(stack.nats_url) as admin:
        entries = await admin.subscribe("wr.log.>")
        await admin.flush()
        for worker in stack.games:
            worker.kill()
        await ann.call("DELETE", "me")
        stack.gateways[0].kill()
        stack.games[0].start()
        while b"player_hidden" not in (entry := await entries.next_msg(40)).data:
            pass
    assert json.loads(entry.data)["events"][0]["player_id"] == ann.id
    database = await asyncpg.connect(stack.database_url)
    await until(lambda: database.fetchval("SELECT NOT bool_or(log_behind) FROM gateway.players"))
    await database.close()


async def test_a_ban_that_waits_in_vain_for_the_workers_does_not_blame_postgresql(stack, ann):
    for worker in stack.games:
        worker.pause()
    with capture_logs() as lines:
        await run_admin(stack, "ban", ann.id)
    assert [line for line in lines if "database" in line["event"]] == []
    assert await read_bans(stack.database_url) is None
    for worker in stack.games:
        worker.resume()
    assert (await until(lambda: read_bans(stack.database_url)))[ann.id]


async def test_a_socket_that_closes_takes_its_unanswered_moves_with_it(stack, ann):
    match_id = await ann.endless()
    async with await nats.connect(stack.nats_url) as admin, ann.watch(match_id) as watcher:
        commands = await admin.subscribe("wr.cmd.*")
        await admin.flush()
        for worker in stack.games:
            worker.kill()
        await watcher.send(drop(0, 3))
        while b"MakeMove" not in (await commands.next_msg(30)).data:
            pass
    stack.games[0].start()
    await wait_for(ann, "ready", True)
    async with ann.watch(match_id) as watcher:
        await watcher.move(drop(0, 5))


async def test_a_quick_match_is_kept_by_a_socket_and_let_go_when_it_closes(stack, ann):
    match_id = (await ann.post("quick-match", {"game": "unsaid"}))["id"]
    async with await nats.connect(stack.nats_url) as admin:
        commands = await admin.subscribe(subjects.ANY_WORKER.replace("any", "*"))
        await admin.flush()

        async def presence(here):
            wanted = {"type": "Presence", "match_id": match_id, "here": here}
            heard = []
            while not any(wanted.items() <= command.items() for command in heard):
                heard = commands_in(await commands.next_msg(30))

        await ann.get(f"matches/{match_id}")
        await presence(True)
        async with ann.watch(match_id):
            await presence(True)
        await presence(False)
