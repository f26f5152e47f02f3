import re
from datetime import UTC, datetime, timedelta

import pytest

from tests.launcher.serving import Race, codes, leaderboard, status, wordrace
from tests.support.stack import wait_until
from wordrace.status.gather import status_of
from wordrace_shared.contracts import wellness
from wordrace_shared.contracts.wellness import judge_backups
from wordrace_shared.wire.status import Backup, Status

NOON = datetime(2026, 12, 25, 12, tzinfo=UTC)


def ups(said):
    return {name: service["up"] for name, service in said["services"].items()}


@pytest.mark.long
def test_a_well_service_shows_its_figures_and_each_part_that_stops_is_named(new_stack, tmp_path):
    stack = new_stack(own_postgres=True, gateways=2, env={"WORDRACE_DISK_PATH": tmp_path})
    Race(stack.url, stack=stack).finish()
    Race(stack.url, names=("Edsger", "Barbara"), stack=stack)
    wait_until(lambda: leaderboard(stack.url))
    assert wordrace("backup", tmp_path / "saved", env=stack.env).returncode == 0

    said = status(env=stack.env)
    assert said["problems"] == []
    assert all(ups(said).values())
    assert said["services"]["gateway"]["processes"] == 2
    assert (said["players"], said["matches"], said["open_matches"]) == (4, 2, 1)
    assert said["projection_lag"] == {"entries": 0, "seconds": 0}
    assert said["last_backup"]["path"] == str(tmp_path / "saved")
    assert all(said["disk"][key] > 0 for key in ("used_bytes", "free_bytes", "log_bytes"))

    for child in (*stack.games, *stack.gateways, stack.postgres):
        child.kill()
    said = status(env=stack.env)
    assert codes(said) == {"game_down", "gateway_down", "postgres_down"}
    assert [name for name, up in ups(said).items() if up] == ["leaderboard", "nats"]
    assert said["players"] is None

    stack.nats.kill()
    done = wordrace("status", env=stack.env)
    assert done.returncode == 1
    assert re.search(r"^game +unknown\n.*\nnats +DOWN$", done.stdout, re.MULTILINE), done.stdout
    for url in (stack.database_url, stack.nats_url):
        assert re.search(r":([^:@]+)@", url)[1] not in done.stdout + done.stderr


def test_a_projection_that_falls_behind_is_a_problem(new_stack, monkeypatch):
    stack = new_stack()
    race = Race(stack.url, stack=stack)
    stack.leaderboards[0].kill()
    race.drop(3)
    for variable, value in stack.env.items():
        monkeypatch.setenv(variable, value)
    monkeypatch.setattr(wellness, "MAX_LAG_S", 1)  # Listening for the services takes longer.
    found = status_of(None)
    assert {problem.code for problem in found.problems} == {"leaderboard_down", "projection_behind"}
    assert found.projection_lag.entries >= 6


@pytest.mark.long
def test_a_cluster_that_has_lost_a_node_says_which(new_stack):
    stack = new_stack(cluster=True)
    said = status(env=stack.env)
    assert (said["services"]["nats"]["processes"], said["problems"]) == (3, [])
    lost = stack.nats_leader("WORDRACE_LOG_0")
    lost.kill()
    said = wait_until(
        lambda: codes(now := status(env=stack.env)) == {"nats_node_down"} and now, 180
    )
    assert lost.name in said["problems"][0]["detail"]
    assert said["services"]["nats"] == {"up": True, "processes": 2}


def test_a_folder_with_no_data_is_named_and_not_made(tmp_path):
    said = status("--data", tmp_path / "misspelt")
    assert codes(said) == {"not_running"}
    assert "There is no Wordrace data" in said["problems"][0]["detail"]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("log_age_h", "backup_age_h", "damaged", "expected"),
    [
        (25, None, False, []),
        (27, None, False, ["backup_overdue"]),
        (900, 25, False, []),
        (900, 27, False, ["backup_overdue"]),
        (1, 900, False, []),  # Just restored.
        (None, 900, False, []),  # The host makes backups in some other way.
        (900, 1, True, ["backup_damaged"]),
    ],
)
def test_a_backup_is_expected_each_day(log_age_h, backup_age_h, damaged, expected):
    def ago(hours):
        return hours and NOON - timedelta(hours=hours)

    found = Status(last_backup=backup_age_h and Backup(ago(backup_age_h), "saved", damaged))
    judge_backups(found, ago(log_age_h), NOON)
    assert [problem.code for problem in found.problems] == expected
