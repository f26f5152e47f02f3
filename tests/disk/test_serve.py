"""A whole `wordrace serve` on a small disk, with PostgreSQL and every log file on it too."""

import asyncio
import json

import pytest

from tests.disk.player import Player
from tests.launcher.serving import COMMAND, Race, assert_refused, serving, standings, wordrace
from tests.support.stack import wait_until
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.errors import NoReply, Refusal
from wordrace_shared.log.storage_watch import TRIAL
from wordrace_shared.nats import streams
from wordrace_shared.nats.bus import Bus

pytestmark = pytest.mark.long


async def make_a_write_fail(nats_url):
    """As a move does that comes between the disk's filling and the worker's next look at it."""
    async with Bus(nats_url, "test") as bus:
        with pytest.raises((NoReply, Refusal)):
            await streams.append(bus, subjects.due("toolarge"), TRIAL, None)


def test_serve_lives_through_a_full_disk_and_loses_no_move(new_disk, nats_freezes, tmp_path):
    disk = new_disk(128)
    data, inside = disk.path / "data", (*disk.enter, *COMMAND)
    logging_there = (*disk.enter, "sh", "-c", f'exec "$@" 2>>{disk.path}/log', "sh", *COMMAND)

    def status():
        done = wordrace("status", "--json", "--data", data, command=inside)
        codes = {problem["code"] for problem in json.loads(done.stdout)["problems"]}
        assert done.returncode == bool(codes)
        return codes

    with serving(data, command=logging_there, env={"WORDRACE_BACKUP_KEEP": "0"}) as served:
        nats_url = json.loads((disk.from_outside / "data/running.json").read_text())["nats_url"]
        player = Player(served.url)
        player.play(10)
        assert wordrace("backup", tmp_path / "one", "--data", data, command=inside).returncode == 0
        wait_until(lambda: player.metrics()["wordrace_last_backup_timestamp_seconds"])

        disk.fill(leaving_mb=10)
        player.wait_for_problems("disk_low")
        assert status() == {"disk_low"}

        disk.fill()
        asyncio.run(make_a_write_fail(nats_url))
        assert player.play_until_refused() == "log_full"
        refusing = {"log_full", "log_frozen"} if nats_freezes else {"log_full"}
        wait_until(lambda: refusing <= set(player.problems()))
        assert refusing <= status()
        assert player.look().status_code == 200

        # Whatever dies now starts again on the full disk, or as soon as it can.
        for child in served.children():
            if child.name() == "postgres" or child.cmdline()[-1] == "game":
                child.kill()
        disk.fill()
        wait_until(lambda: "database_away" in player.problems())
        wait_until(lambda: player.move() == "log_full")

        disk.make_room()
        player.play_on()
        player.wait_for_problems()
        race = Race(served.url, ("Edsger", "Grace"))
        race.finish()
        standings(served.url, 2)
        wait_until(lambda: status() == set())
        assert player.lost_moves(nats_url) == []
        assert wordrace("check", "--data", data, command=inside).returncode == 0
        log = (disk.from_outside / "log").read_text()
        assert '"disk_low"' in log and "Traceback" not in log
        assert ("restarting_frozen_nats" in log) == nats_freezes

    disk.fill()
    assert_refused(wordrace("serve", "--data", data, "--port", 0, command=inside), "Make room")
