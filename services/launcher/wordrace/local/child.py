"""One child process that can be started again and again, and never outlives its purpose.

Two things see to that. On Linux the kernel signals a child whose parent has died. Everywhere, a
child and its descendants inherit a lock on their pid file, so a later start can tell a true
survivor from a stranger with a reused pid, end it, and know when the last of them has gone.
"""

import ctypes
import fcntl
import os
import pwd
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import psutil

from wordrace.errors import LaunchError

READY_TIMEOUT_S = 120.0
STOP_TIMEOUT_S = 20.0
POLL_S = 0.02
LOG_TAIL_BYTES = 2000
PR_SET_PDEATHSIG = 1

# The kernel watches the thread that forked, so every fork comes from one that lasts as we do.
_forker = ThreadPoolExecutor(1, thread_name_prefix="forker")
_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None


@dataclass(eq=False)
class Child:
    name: str
    command: list[str]
    env: dict[str, str]
    pid_path: Path
    is_ready: Callable[[], bool]
    port: int
    log_path: Path | None = None  # None shares our own output
    user: pwd.struct_passwd | None = None
    stop_signal: signal.Signals = signal.SIGTERM
    orphan_signal: signal.Signals = signal.SIGKILL
    stale_files: tuple[Path, ...] = ()  # removed before a start, once no survivor is left
    wanted: bool = field(default=False, init=False)  # started, and not since stopped or killed
    paused: bool = field(default=False, init=False)
    _process: "subprocess.Popen[bytes] | None" = field(default=None, init=False)

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    @property
    def exit_code(self) -> int | None:
        return self._process.poll() if self._process else None

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def log(self) -> str:
        if self.log_path is None or not self.log_path.exists():
            return ""
        return self.log_path.read_text(errors="replace")

    def start(self) -> None:
        """Returns at once; `wait_ready` waits until it serves."""
        if self.running:
            return
        end_survivors(self.pid_path)
        for path in self.stale_files:
            path.unlink(missing_ok=True)
        with ExitStack() as files:
            lock = files.enter_context(self.pid_path.open("wb", buffering=0))
            fcntl.flock(lock, fcntl.LOCK_EX)
            log = files.enter_context(self.log_path.open("ab")) if self.log_path else None
            self._process = _forker.submit(self._spawn, lock, log).result()
            with suppress(OSError):  # On a full disk the lock still holds, with no pid to show.
                lock.write(str(self._process.pid).encode())
        self.wanted, self.paused = True, False

    def _spawn(self, lock: IO[bytes], log: IO[bytes] | None) -> "subprocess.Popen[bytes]":
        prctl, orphan_signal = _prctl, int(self.orphan_signal)
        return subprocess.Popen(
            self.command,
            env=self.env,
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=[lock.fileno()],
            # Ctrl-C reaches only the parent, which then stops its children in order.
            start_new_session=True,
            preexec_fn=(lambda: prctl(PR_SET_PDEATHSIG, orphan_signal)) if prctl else None,
            **as_user(self.user),
        )

    def wait_ready(self, timeout_s: float = READY_TIMEOUT_S) -> None:
        deadline = time.monotonic() + timeout_s
        while not self.is_ready():
            if not self.running:
                raise self.failure(f"stopped with status {self.exit_code} before it was ready")
            if time.monotonic() > deadline:
                raise self.failure(f"wasn't ready after {timeout_s:.0f} s")
            time.sleep(POLL_S)

    def failure(self, what: str) -> LaunchError:
        if self.log_path is None:
            return LaunchError(f"{self.name} {what}. Its own messages are above.")
        tail = self.log[-LOG_TAIL_BYTES:].strip()
        return LaunchError(f"{self.name} {what}. The end of {self.log_path}:\n{tail}")

    def ask_to_stop(self) -> None:
        if self._process and self.running:
            if self.paused:
                self.resume()
            self._process.send_signal(self.stop_signal)

    def wait_stopped(self, timeout_s: float = STOP_TIMEOUT_S) -> None:
        if self._process:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(timeout_s)
            self.kill()

    def stop(self, timeout_s: float = STOP_TIMEOUT_S) -> None:
        """Asks it to stop, and kills it if it hasn't in time."""
        self.ask_to_stop()
        self.wait_stopped(timeout_s)

    def kill(self) -> None:
        if self._process:
            self._signal_all(signal.SIGKILL)
            self._process.wait()
            self.wanted = self.paused = False

    def pause(self) -> None:
        self._signal_all(signal.SIGSTOP)
        self.paused = True

    def resume(self) -> None:
        self._signal_all(signal.SIGCONT)
        self.paused = False

    def _signal_all(self, number: signal.Signals) -> None:
        if self._process and self.running:
            _signal_tree(self._process.pid, number)


def as_user(user: pwd.struct_passwd | None) -> dict[str, Any]:
    """The arguments that make `subprocess` run a program as `user`."""
    return {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []} if user else {}


def is_locked(path: Path) -> bool:
    try:
        with path.open() as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except FileNotFoundError:
        return False
    except BlockingIOError:
        return True
    return False


def end_survivors(pid_path: Path) -> None:
    """Ends whatever an earlier start under this pid file left running."""
    deadline = time.monotonic() + STOP_TIMEOUT_S
    while is_locked(pid_path):
        if (pid := pid_path.read_text()).isdigit() and _holds(int(pid), pid_path):
            _signal_tree(int(pid), signal.SIGKILL)
        if time.monotonic() > deadline:
            raise LaunchError(
                f"A process from an earlier start still holds {pid_path}. "
                f"Find it with `fuser {pid_path}`, end it, and start again."
            )
        time.sleep(POLL_S)


def _holds(pid: int, path: Path) -> bool:
    try:
        return any(Path(file.path) == path.resolve() for file in psutil.Process(pid).open_files())
    except psutil.Error:
        return False


def _signal_tree(pid: int, number: signal.Signals) -> None:
    """Each of PostgreSQL's processes leads its own group, so a group signal would miss them."""
    with suppress(psutil.NoSuchProcess, ProcessLookupError):
        if number != signal.SIGCONT:
            os.kill(pid, signal.SIGSTOP)  # so that it can't fork one that we miss
        for descendant in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                descendant.send_signal(number)
        os.kill(pid, number)
