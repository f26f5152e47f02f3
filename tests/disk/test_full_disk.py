"""One nats-server on a small disk of its own."""

import asyncio
import json
import random

import httpx
import pytest

from tests.disk.player import Player
from tests.disk.small_disk import MB
from tests.faults.checks import nothing_crashed
from tests.support.stack import wait_until
from wordrace.backup import messages
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.errors import NoReply, Refusal
from wordrace_shared.log.jetstream import make_log
from wordrace_shared.nats import streams
from wordrace_shared.nats.bus import Bus


def logged(child, event):
    lines = [json.loads(line) for line in child.log.splitlines() if line.startswith("{")]
    return [line for line in lines if line["event"] == event]


def restart(child):
    child.kill()
    child.start()
    child.wait_ready()


async def store_ballast(nats_url, megabytes):
    async with Bus(nats_url, "test") as bus:
        await streams.create(bus, "BALLAST", "ballast.*", replicas=1)
        for _ in range(2 * megabytes):
            await streams.append(bus, "ballast.all", bytes(MB // 2), None)


def test_a_log_that_holds_most_of_its_disk_takes_moves_after_a_restart(new_disk, new_stack):
    disk = new_disk(32)
    stack = new_stack(leaderboards=0, prepare_nats=disk.hold_store_of)
    asyncio.run(store_ballast(stack.nats_url, 20))
    assert 0.6 < disk.usage.used / disk.usage.total < 0.7
    restart(stack.nats)
    stack.wait_ready()
    player = Player(stack.url)
    player.play(20)
    assert player.problems() == []


def test_a_watched_disk_warns_then_refuses_moves_and_play_goes_on_once_it_has_room(
    new_disk, new_stack
):
    disk = new_disk()
    env = {"WORDRACE_DISK_PATH": disk.from_outside}
    stack = new_stack(leaderboards=0, env=env, prepare_nats=disk.hold_store_of)
    player, (game,) = Player(stack.url), stack.games
    player.play(5)
    assert player.problems() == []

    disk.fill(leaving_mb=2)
    player.wait_for_problems("disk_low")
    assert player.get("/readyz").json()["ready"]
    player.play(5)

    disk.fill(leaving_mb=0.2)
    player.wait_for_problems("disk_low", "log_full")
    readiness = player.get("/readyz")
    assert (readiness.status_code, readiness.json()["ready"]) == (200, False)
    assert player.move() == "log_full"
    assert player.look().json()["seats"][0]["moves"] == 10
    own = httpx.get(f"http://127.0.0.1:{game.port}/readyz", trust_env=False)
    assert own.text.splitlines() == ["OK", "log_full", "disk_low"]
    metrics = player.metrics()
    assert metrics["wordrace_log_full"] == 1
    assert metrics["wordrace_disk_free_bytes"] == disk.usage.free
    assert metrics["wordrace_disk_used_bytes"] == disk.usage.used
    assert metrics["wordrace_last_backup_timestamp_seconds"] == 0
    assert "wordrace_log_limit_bytes" not in metrics
    assert [line["level"] for line in logged(game, "disk_low")] == ["warning"]
    (line,) = logged(game, "log_full")
    assert line["level"] == "error" and str(disk.from_outside) in line["detail"]

    restart(game)
    assert player.move() == "log_full"

    disk.make_room()
    player.play_on()
    player.wait_for_problems()
    assert player.metrics()["wordrace_log_full"] == 0
    assert "no space" not in stack.nats.log
    assert player.lost_moves(stack.nats_url) == []


def test_a_disk_that_fills_unseen_gives_log_full_and_loses_no_move(
    new_disk, new_stack, nats_freezes
):
    disk = new_disk()
    stack = new_stack(leaderboards=0, prepare_nats=disk.hold_store_of)
    player, code = Player(stack.url), "log_frozen" if nats_freezes else "log_full"
    # The second time, NATS writes after whatever the first left half written.
    for _ in range(2):
        player.play_on(5)
        disk.fill()
        assert player.play_until_refused() == "log_full"
        wait_until(lambda: code in player.problems())
        assert not player.get("/readyz").json()["ready"]
        assert player.look().status_code == 200
        disk.make_room()
        if nats_freezes:
            assert player.move() == "log_full"
            restart(stack.nats)
        player.wait_for_problems()
    player.play_on()
    assert logged(stack.games[0], code)
    restart(stack.nats)
    assert player.lost_moves(stack.nats_url) == []
    assert list(nothing_crashed(stack.games)) == []


def test_a_log_with_a_limit_warns_before_it_is_full_and_a_higher_limit_cures_it(new_stack):
    env = {"WORDRACE_LOG_MAX_BYTES": 12_000, "WORDRACE_PARTITIONS": 1}
    stack = new_stack(leaderboards=0, env=env)
    player, (game,) = Player(stack.url), stack.games
    assert player.play_until_refused() == "log_full"
    player.wait_for_problems("log_full", "log_nearly_full")
    metrics = player.metrics()
    assert 11_000 < metrics["wordrace_log_bytes"] <= metrics["wordrace_log_limit_bytes"] == 12_000
    assert "WORDRACE_LOG_MAX_BYTES" in logged(game, "log_full")[0]["detail"]

    game.env["WORDRACE_LOG_MAX_BYTES"] = "14000"
    restart(game)
    player.wait_for_problems("log_nearly_full")
    assert player.get("/readyz").json()["ready"]
    player.play(2)
    assert player.lost_moves(stack.nats_url) == []


def test_a_limit_on_a_log_that_had_none_warns_and_drops_nothing(new_stack):
    stack = new_stack(leaderboards=0, env={"WORDRACE_PARTITIONS": 1})
    player, (game,) = Player(stack.url), stack.games
    player.play(10)
    game.env["WORDRACE_LOG_MAX_BYTES"] = "1000"
    restart(game)
    player.wait_for_problems("log_nearly_full")
    assert player.metrics()["wordrace_log_limit_bytes"] == 1000
    player.play(2)
    assert player.lost_moves(stack.nats_url) == []


def test_a_new_installation_on_a_full_disk_stops_and_says_why(new_disk, new_stack):
    disk = new_disk()
    stack = new_stack(games=0, gateways=0, leaderboards=0)
    disk.fill()
    game = stack.add("game", {"WORDRACE_DISK_PATH": str(disk.from_outside)})
    wait_until(lambda: not game.running)
    assert game.exit_code == 2
    assert "the log's disk is full" in game.log and "Traceback" not in game.log


async def test_a_block_that_there_is_no_room_to_compress_loses_nothing(new_disk, new_stack):
    disk, dice, stored = new_disk(32), random.Random(1), []
    stack = new_stack(games=0, gateways=0, leaderboards=0, prepare_nats=disk.hold_store_of)

    async def store(log, count):
        for _ in range(count):
            body = dice.randbytes(MB // 16).hex().encode()
            await streams.append(log.bus, subjects.log(0, "somematch"), body, None)
            stored.append(body)

    async with Bus(stack.nats_url, "test") as bus:
        log = await make_log(bus, partitions=1)
        await store(log, 60)
        disk.fill(leaving_mb=1)
        with pytest.raises((Refusal, NoReply)):
            await store(log, 60)
    assert len(stored) > 64, "The first block, of 8 MB, never filled."
    disk.make_room()
    restart(stack.nats)
    async with Bus(stack.nats_url, "test") as bus:
        found = [each.body async for each in messages.read(bus, subjects.log_stream(0))]
    assert found[: len(stored)] == stored
