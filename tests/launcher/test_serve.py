import signal
import socket
import threading
from contextlib import suppress

import psutil
import pytest

from tests.launcher.serving import Race, assert_refused, is_gone, leaderboard, serving, wordrace
from tests.support.stack import wait_until


def test_no_acknowledged_move_is_lost_when_every_process_is_killed_in_mid_race(scratch):
    moving, killed = threading.Event(), threading.Event()

    def keep_moving(race):
        for n in range(3, 21):
            if n == 5:
                moving.set()
            if n == 20:  # However late the kill is, the race must not be over by then.
                killed.wait()
            race.move(1, type="drop", column=n % 7)

    with serving(scratch) as first:
        race = Race(first.url)
        race.drop(3)
        board = race.view(0)["seats"][0]
        everything = [psutil.Process(first.process.pid), *first.children(recursive=True)]
        # The kill lands among seat 1's moves, and the one that it cuts off is sent again later.
        mover = threading.Thread(target=keep_moving, args=[race], daemon=True)
        mover.start()
        assert moving.wait(60)
        for number in (signal.SIGSTOP, signal.SIGKILL):
            for process in everything:
                with suppress(psutil.NoSuchProcess):
                    process.send_signal(number)
        wait_until(lambda: all(map(is_gone, everything)))
        killed.set()

    with serving(scratch, port=first.port) as second:
        mover.join()
        assert [seat["moves"] for seat in race.view()["seats"]] == race.acknowledged == [3, 21]
        assert race.view(0)["seats"][0] == board
        match = race.finish()
        assert [seat["moves"] for seat in match["seats"]] == race.acknowledged
        wait_until(lambda: race.id in {row["match_id"] for row in leaderboard(second.url)})


def test_dead_children_are_restarted_and_a_signal_then_leaves_nothing_running(scratch):
    with serving(scratch) as served:
        race = Race(served.url)
        race.drop(1)
        before = served.children()
        assert len(before) == 5
        for child in before:
            child.kill()
        wait_until(lambda: len(set(served.children()) - set(before)) == 5)
        served.wait_ready()
        race.finish()
        wait_until(lambda: leaderboard(served.url))

        assert_refused(
            wordrace("serve", "--data", scratch, "--port", 0), "already in use", served.url
        )
        for private in ("running.json", "passwords.json", "nats", "postgres", "logs"):
            assert (scratch / private).stat().st_mode & 0o077 == 0
        assert race.players[0]["token"] not in served.output

        everything = served.children(recursive=True)
        served.process.send_signal(signal.SIGINT)
        assert served.process.wait(120) == 0
        assert all(map(is_gone, everything))


def test_a_port_in_use_is_named(scratch):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        done = wordrace("serve", "--data", scratch, "--port", port)
    assert_refused(done, f"Port {port} is already in use", "--port")
    assert not (scratch / "postgres").exists()


def test_a_file_is_refused_as_a_data_folder(scratch):
    (scratch / "notes").write_text("mine")
    assert_refused(wordrace("serve", "--data", scratch / "notes"), "is a file")
    assert (scratch / "notes").read_text() == "mine"


@pytest.mark.parametrize("port", ["-1", "65536", "http", "٣"])
def test_a_port_that_is_no_port_is_refused(port):
    done = wordrace("serve", f"--port={port}")
    assert done.returncode == 2
    assert "a port is a number" in done.stderr


def test_a_bad_setting_is_named_before_anything_is_made(scratch):
    done = wordrace("serve", "--data", scratch / "data", env={"WORDRACE_PARTITIONS": "many"})
    assert_refused(done, "WORDRACE_PARTITIONS")
    assert not (scratch / "data").exists()


@pytest.mark.parametrize("service", ["game", "gateway", "leaderboard"])
def test_a_service_alone_asks_for_its_urls(service):
    done = wordrace(service)
    assert done.returncode == 2
    assert "Set WORDRACE_" in done.stderr


def test_a_command_says_when_nothing_is_running_on_its_folder(scratch):
    (scratch / "running.json").write_text('{"url": "", "nats_url": "", "database_url": ""}')
    (scratch / "lock").touch()
    assert_refused(wordrace("rebuild", "--data", scratch), "No Wordrace is running")


def test_verify_exits_with_1_on_a_file_that_is_no_record(tmp_path):
    (tmp_path / "record.json").write_text('{"format": 1, "rul')
    assert_refused(wordrace("verify", tmp_path / "record.json"))
    assert_refused(wordrace("verify", tmp_path / "missing.json"), "missing.json")
