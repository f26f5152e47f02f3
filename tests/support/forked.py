"""A service that is forked from tests/support/fork_server.py, which starts it far sooner."""

import atexit
import json
import os
import subprocess
import sys
import threading
import time
from dataclasses import fields
from functools import cache

from tests.support.environment import CHECKOUT, clean_environment
from wordrace.local.child import Child

CAN_FORK = sys.platform == "linux"
POLL_S = 0.005

_asking = threading.Lock()


@cache
def _server():
    server = subprocess.Popen(
        [sys.executable, "-m", "tests.support.fork_server"],
        env=clean_environment() | {"PYTHONPATH": str(CHECKOUT)},
        cwd="/",
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    atexit.register(server.communicate)
    return server


def _ask(**request):
    with _asking:
        server = _server()
        print(json.dumps(request), file=server.stdin, flush=True)
        answer = server.stdout.readline()
    assert answer, "the fork server has stopped"
    return json.loads(answer)


class _Fork:
    """As much of `subprocess.Popen` as a Child uses."""

    def __init__(self, pid):
        self.pid, self._exit_code = pid, None
        self._polling = threading.Lock()  # A process can be reaped only once.

    def poll(self):
        with self._polling:
            if self._exit_code is None:
                self._exit_code = _ask(poll=self.pid)
            return self._exit_code

    def wait(self, timeout_s=float("inf")):
        deadline = time.monotonic() + timeout_s
        while self.poll() is None:
            if time.monotonic() > deadline:
                raise subprocess.TimeoutExpired(str(self.pid), timeout_s)
            time.sleep(POLL_S)

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)


class ForkedChild(Child):
    """Its command must be `python -m MODULE ...`, and it must have a log file."""

    @classmethod
    def like(cls, child):
        return cls(**{each.name: getattr(child, each.name) for each in fields(child) if each.init})

    def _spawn(self, _lock, _log):
        return _Fork(_ask(start=self.command[2:], env=self.env, log=str(self.log_path)))
