import signal
import subprocess
import sys

import psutil

from tests.launcher.serving import is_gone
from tests.support.stack import wait_until
from wordrace.local.child import Child, end_survivors

PARENT = """
import signal, sys, time
from pathlib import Path
from wordrace.local.child import Child
child = Child("sleeper", ["/bin/sleep", "300"], {}, Path(sys.argv[1]), bool, 0)
child.orphan_signal = signal.Signals[sys.argv[2]]
child.start()
print(child.pid, flush=True)
time.sleep(300)
"""


def orphan(pid_path, orphan_signal):
    command = [sys.executable, "-c", PARENT, pid_path, orphan_signal.name]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    return child


def test_a_child_ends_when_its_parent_is_killed_outright(tmp_path):
    child = orphan(tmp_path / "child.pid", signal.SIGKILL)
    if sys.platform != "linux":
        end_survivors(tmp_path / "child.pid")
    assert wait_until(lambda: is_gone(child))


def test_the_next_start_ends_a_child_that_outlived_its_parent(tmp_path):
    child = orphan(tmp_path / "child.pid", signal.SIGCONT)
    assert not is_gone(child)
    end_survivors(tmp_path / "child.pid")
    assert wait_until(lambda: is_gone(child))


def test_a_stranger_with_a_reused_pid_is_left_alone(tmp_path):
    with subprocess.Popen(["sleep", "300"]) as stranger:
        (tmp_path / "child.pid").write_text(str(stranger.pid))
        end_survivors(tmp_path / "child.pid")
        stranger.terminate()
    assert stranger.returncode == -signal.SIGTERM


def test_a_child_that_ignores_the_request_to_stop_is_killed(tmp_path):
    command = ["/bin/sh", "-c", "trap '' TERM; echo deaf; /bin/sleep 300"]
    child = Child("deaf", command, {}, tmp_path / "pid", lambda: child.log, 0, tmp_path / "log")
    child.start()
    child.wait_ready()
    (grandchild,) = wait_until(psutil.Process(child.pid).children)
    child.stop(timeout_s=0.1)
    assert child.exit_code == -signal.SIGKILL
    assert wait_until(lambda: is_gone(grandchild))
