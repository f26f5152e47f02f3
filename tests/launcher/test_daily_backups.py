"""The backups that `wordrace serve` makes by itself, and those of a folder that is stopped."""

import os
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from tests.damage.harm import lose_entries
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
from tests.upgrade.programs import first_wordrace
from wordrace.backup import format as backup_format
from wordrace.backup import routine
from wordrace.backup.shelf import Shelf, backups_in, stored_shelf
from wordrace_shared.runtime.settings import Settings

KEEP_TWO = {"WORDRACE_BACKUP_KEEP": "2"}


def names(folder):
    return {path.name for path in folder.iterdir()}


@pytest.mark.long
def test_serve_keeps_a_rotating_set_and_a_stopped_folder_can_be_backed_up(scratch):
    data, folder = scratch / "data", scratch / "my backups"
    with serving(data, "--backups", folder, env=KEEP_TWO) as served:
        served.wait_backed_up()
        race = Race(served.url)
        race.drop(2)
    (first,) = folder.iterdir()
    assert not (first.stat().st_mode | folder.stat().st_mode) & 0o077

    done = wordrace("backup", scratch / "by hand", "--data", data)
    assert done.returncode == 0, done.stderr
    assert f"to {scratch / 'by hand'}." in done.stdout
    assert codes(status("--data", data)) == {"not_running"}

    # Three days pass, with a backup on each of the first two.
    shelf, now = stored_shelf(data), datetime.now(UTC)
    older = first.rename(shelf.path(now - timedelta(days=3)))
    newer = shutil.copy(older, shelf.path(now - timedelta(days=2)))
    (folder / "notes.txt").write_text("mine")
    with serving(data, env=KEEP_TWO | {"WORDRACE_BACKUP_DIR": str(folder)}) as served:
        served.wait_backed_up()
        today = shelf.ours()[0].path
        assert names(folder) == {newer.name, today.name, "notes.txt"}
        said = status("--data", data)
        assert (said["last_backup"]["path"], said["problems"]) == (str(today), [])

    assert list(backup_format.read(today))[1:] == list(backup_format.read(scratch / "by hand"))[1:]
    assert wordrace("restore", today, "--data", scratch / "again").returncode == 0
    with serving(scratch / "again") as served:
        race.url = served.url
        race.drop(1)
        assert [seat["moves"] for seat in race.view()["seats"]] == [3, 3]


@pytest.mark.long
def test_a_backup_of_damaged_data_says_so_and_never_costs_a_good_one(scratch):
    data, nightly, keep_one = scratch / "data", scratch / "nightly", {"WORDRACE_BACKUP_KEEP": "1"}
    with serving(data, env=keep_one) as served:
        served.wait_backed_up()
        Race(served.url).finish()
        wait_until(lambda: leaderboard(served.url))
        assert wordrace("backup", nightly, "--data", data).returncode == 0
    shelf, whole = stored_shelf(data), nightly.read_bytes()
    good = shelf.ours()[0].path.rename(shelf.path(datetime.now(UTC) - timedelta(days=2)))
    lose_entries(data)

    done = wordrace("backup", nightly, "--data", data)
    assert_refused(done, "data is damaged", f"{nightly}.damaged", f"{nightly} was left as it was")
    assert nightly.read_bytes() == whole

    with serving(data, env=keep_one) as served:
        wait_until(lambda: "backup_of_damaged_data" in served.output)
        assert [(kept.path == good, kept.damaged) for kept in shelf.ours()] == [
            (False, True),
            (True, False),
        ]
        assert "backup_damaged" in codes(status("--data", data))

    done = wordrace("restore", f"{nightly}.damaged", "--data", scratch / "again")
    assert (done.returncode, "already damaged" in done.stdout) == (0, True), done


class Attempts:
    """Stands where the backup's process does, and ends at once without making a file."""

    running = False

    def __init__(self, clock):
        self.at_s, self._clock = [], clock

    def start(self):
        self.at_s.append(self._clock[0])


def test_a_backup_that_keeps_failing_is_tried_ever_less_often_but_each_hour(tmp_path, monkeypatch):
    clock = [0]
    attempts = Attempts(clock)
    monkeypatch.setattr(routine, "Child", lambda *_, **__: attempts)
    monkeypatch.setattr(routine, "monotonic", lambda: clock[0])
    shelf = Shelf("0123abcd", str(tmp_path), 7)
    daily = routine.DailyBackups(tmp_path, shelf, Settings())

    def pass_hours(hours):
        for _ in range(hours * 60):
            daily.check()
            clock[0] += 60

    pass_hours(4)
    assert [at_s // 60 for at_s in attempts.at_s] == [0, 2, 6, 14, 30, 62, 122, 182]
    shelf.path(datetime.now(UTC)).touch()
    pass_hours(4)
    assert len(attempts.at_s) == 8


def test_a_folder_that_backups_cant_go_in_is_refused_at_the_start(scratch):
    (scratch / "notes").write_text("mine")
    done = wordrace("serve", "--data", scratch / "data", "--port=0", "--backups", scratch / "notes")
    assert_refused(done, "Can't keep backups", "it is a file", "--backups")
    assert not (scratch / "data" / "postgres").exists()


def test_backing_up_a_folder_that_was_never_used_makes_nothing(scratch):
    done = wordrace("backup", scratch / "saved", "--data", scratch / "misspelt")
    assert_refused(done, "There is no Wordrace data")
    assert not names(scratch)


@pytest.mark.long
def test_the_first_release_can_go_back_to_the_backup_made_before_its_upgrade(scratch):
    old, data = [first_wordrace()], scratch / "data"
    with serving(data, command=old) as served:
        race = Race(served.url)
        result = race.finish()

    # The folder passes for writable, and then takes no file: its names are too long for a path.
    cramped = scratch
    while len(str(cramped)) < os.pathconf(scratch, "PC_PATH_MAX") - 50:
        cramped /= "x" * 20
    done = wordrace("serve", "--data", data, "--port", 0, "--backups", cramped)
    assert_refused(done, "nothing was upgraded")

    for _ in range(2):
        with serving(data, env=KEEP_TWO) as served:
            api(served.url, "POST", "/clubs", {"name": "Tuesdays"}, race.players[0])
            wait_until(lambda: not status("--data", data)["problems"])
    (before,) = backups_in(data / "backups")
    assert before.versions == "1.1.1.1"

    done = wordrace("restore", before.path, "--data", scratch / "back", command=old)
    assert done.returncode == 0, done.stderr
    with serving(scratch / "back", command=old) as served:
        race.url = served.url
        assert race.view() == result
        assert api(served.url, "GET", "/me", player=race.players[0])["name"] == "Ada"
