"""A data folder that has lost PostgreSQL or the log is never quietly given an empty one."""

import shlex
import shutil

import httpx
import pytest

from tests.launcher.serving import (
    Race,
    api,
    assert_refused,
    codes,
    leaderboard,
    serving,
    status,
    wordrace,
)
from tests.support.stack import wait_until
from wordrace.backup.shelf import backups_in, stored_shelf

KEEP_ONE = {"WORDRACE_BACKUP_KEEP": "1"}


def played_on(data):
    with serving(data) as served:
        race = Race(served.url)
        race.finish()
        wait_until(lambda: leaderboard(served.url))
    return race


def advised(done, command):
    """The arguments of the `wordrace COMMAND` that a refusal offers."""
    (line,) = (line for line in done.stderr.splitlines() if f"  wordrace {command} " in line)
    return shlex.split(line)[1:]


@pytest.mark.parametrize("half", ["postgres", pytest.param("nats", marks=pytest.mark.long)])
def test_a_folder_that_lacks_a_half_is_refused_until_that_is_put_back(half, scratch):
    data = scratch / "data"
    race = played_on(data)
    (data / half).rename(scratch / "aside")
    # A refusal mustn't leave behind what would let the next start through.
    for command in (["serve", "--port=0"], ["backup", scratch / "saved"], ["serve", "--port=0"]):
        done = wordrace(*command, "--data", data)
        assert_refused(done, f"gone from {data / half}", "wordrace restore", "--accept-loss")
    assert not (scratch / "saved").exists()

    assert not (data / half).exists()
    (scratch / "aside").rename(data / half)
    with serving(data) as served:
        race.url = served.url
        assert race.view(0)["status"] == "finished"
        assert api(served.url, "GET", "/me", player=race.players[0])["name"] == "Ada"


@pytest.mark.long
def test_both_ways_out_of_a_lost_database_work_as_the_refusal_gives_them(scratch):
    data = scratch / "game night"
    race = played_on(data)
    with serving(data, env=KEEP_ONE) as served:
        served.wait_backed_up()
        nightly = ("backup", f"{scratch}/nightly/", "--data", data)
        assert wordrace(*nightly, env=KEEP_ONE).returncode == 0
    (good,) = backups_in(data / "backups")
    shutil.rmtree(data / "postgres")
    assert "is gone" in status("--data", data)["problems"][0]["detail"]
    done = wordrace("serve", "--data", data, "--port", 0)

    restoring = advised(done, "restore")
    restored = wordrace(*restoring)
    assert restored.returncode == 0
    assert "with 2 players and 1 match." in restored.stdout
    with serving(restoring[-1]) as served:
        assert api(served.url, "GET", "/me", player=race.players[0])["name"] == "Ada"

    with serving(data, advised(done, "serve")[-1], env=KEEP_ONE) as served:
        served.wait_backed_up()
        signed = {"Authorization": f"Bearer {race.players[0]['token']}"}
        assert httpx.get(f"{served.url}/api/v1/me", headers=signed).status_code == 401
        race.url = served.url
        assert race.view()["status"] == "finished"
        Race(served.url).finish()
        assert codes(status("--data", data)) == set()
        assert wordrace(*nightly, env=KEEP_ONE).returncode == 0
    assert len(backups_in(scratch / "nightly")) == 2
    # The last backup that has the players is out of the rotation for good.
    assert good.path.exists()
    assert good.maker != stored_shelf(data).id


@pytest.mark.long
def test_going_on_without_the_log_keeps_the_players(scratch):
    data = scratch / "data"
    race = played_on(data)
    shutil.rmtree(data / "nats")
    with serving(data, "--accept-loss") as served:
        assert api(served.url, "GET", "/me", player=race.players[0])["name"] == "Ada"
        assert codes(status("--data", data))
        done = wordrace("rebuild", "--accept-loss", "--data", data)
        assert done.returncode == 0, done.stderr
        again = Race(served.url, names=("Edsger", "Barbara"))
        again.finish()
        wait_until(lambda: {row["match_id"] for row in leaderboard(served.url)} == {again.id})
        wait_until(lambda: not codes(status("--data", data)))


@pytest.mark.long
def test_a_folder_that_lacks_both_halves_is_refused_and_going_on_costs_no_backup(scratch):
    data = scratch / "data"
    with serving(data, env=KEEP_ONE) as served:
        served.wait_backed_up()
    (good,) = backups_in(data / "backups")
    for half in ("nats", "postgres"):
        shutil.rmtree(data / half)
    assert_refused(wordrace("serve", "--data", data, "--port", 0), "no data", str(good.path))
    with serving(data, "--accept-loss", env=KEEP_ONE) as served:
        served.wait_backed_up()
    assert backups_in(data / "backups")[1:] == [good]
