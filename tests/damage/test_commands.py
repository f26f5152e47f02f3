"""From a flipped bit in a stopped data folder to a restore, by the host's commands alone."""

import pytest

from tests.damage import harm
from tests.launcher.serving import Race, assert_refused, leaderboard, serving, wordrace
from tests.support.stack import wait_until

pytestmark = pytest.mark.long


def test_a_stopped_folder_is_checked_and_either_backup_of_it_restores_with_no_alarm(scratch):
    data, backup = scratch / "data", scratch / "nightly.backup"
    with serving(data) as served:
        race = Race(served.url)
        race.finish()
        wait_until(lambda: leaderboard(served.url))
        assert wordrace("backup", backup, "--data", data).returncode == 0
    good = backup.read_bytes()
    harm.flip_length(harm.records_of(data, race.id)[-2])

    done = wordrace("check", "--data", data)
    assert (done.returncode, done.stderr) == (1, "")
    for said in ("at least 2 entries", f"match {race.id}", "as finished", "wordrace restore"):
        assert said in done.stdout
    assert f"wordrace rebuild --data {data} --accept-loss" in done.stdout
    assert_refused(wordrace("backup", backup, "--data", data), "Data is lost")
    assert backup.read_bytes() == good

    for file in (backup, scratch / "nightly.backup.damaged"):
        restored = wordrace("restore", file, "--data", scratch / file.suffix)
        assert restored.returncode == 0, restored.stderr
        assert ("Data is lost" in restored.stdout) == (file != backup)
        done = wordrace("check", "--data", scratch / file.suffix)
        assert done.returncode == 0, done
        assert "1 match," in done.stdout
