"""One container under bubblewrap, with what its `Spec` states and nothing more."""

import contextlib
import json
import os
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path
from shutil import which

import psutil

from tests.containers.bases import Image
from tests.support.programs import find_tool
from tests.support.stack import wait_until

COMMAND_TIMEOUT_S = 300


def only(stated, followed, ignored=""):
    """A key that nothing here knows could change how a container runs, so it stops the test."""
    unknown = set(stated) - set(followed.split()) - set(ignored.split())
    assert not unknown, f"tests/containers doesn't follow {sorted(unknown)}. Teach it to."
    return stated


@dataclass(frozen=True)
class Mount:
    """A user namespace makes every file the user's own. So where a real container's user would
    lack the right to write, the mount isn't `writable`. With no `source`, it is a tmpfs."""

    target: str
    writable: bool
    source: Path | None = None
    max_bytes: int | None = None


@dataclass(frozen=True)
class Spec:
    image: Image
    argv: tuple
    env: dict
    uid: int
    gid: int
    read_only: bool
    workdir: str
    mounts: tuple


def ids_of(user):
    uid, _, gid = user.partition(":")
    assert uid.isdigit(), f"The user must be a number, which runAsNonRoot can check: {user}"
    return int(uid), int(gid or 0)


def _sandbox(spec, name, hosts_file):
    # The image is under a layer in memory, which goes when the container does.
    options = ["--overlay-src", spec.image.root, "--tmp-overlay", "/"]
    options += ["--proc", "/proc", "--dev", "/dev", "--dir", spec.workdir]
    for target, source in (spec.image.programs | {"/etc/hosts": hosts_file}).items():
        options += ["--ro-bind", source, target]
    for mount in spec.mounts:
        if mount.source:
            options += ["--bind" if mount.writable else "--ro-bind", mount.source, mount.target]
        else:
            options += ["--size", mount.max_bytes] if mount.max_bytes else []
            options += ["--tmpfs", mount.target]
            options += [] if mount.writable else ["--remount-ro", mount.target]
    # An image's files are root's, so to anybody else they are read-only in any case.
    if spec.read_only or spec.uid:
        options += ["--remount-ro", "/"]
    options += ["--unshare-user", "--uid", spec.uid, "--gid", spec.gid, "--cap-drop", "ALL"]
    options += ["--unshare-pid", "--as-pid-1", "--unshare-ipc", "--unshare-uts", "--hostname", name]
    options += ["--die-with-parent", "--new-session", "--chdir", spec.workdir]
    return [str(find_tool("bwrap")), *map(str, options)]


class Container:
    """It runs from when it is made. Its output goes to `log_file`, unless it is given `stdio`."""

    def __init__(self, name, spec, node, log_file, stdio=None):
        self.name, self.spec, self.node, self.log_file = name, spec, node, log_file
        # An engine always sets HOME. None of our users has a home that it may write to.
        self.env = {"HOME": "/"} | spec.image.env | spec.env
        told, tell = os.pipe()
        sandbox = [*_sandbox(spec, name, node.hosts_file), "--info-fd", str(tell)]
        with log_file.open("ab") as log, open(told) as info:
            stdin, stdout, stderr = stdio or (subprocess.DEVNULL, log, log)
            self.process = subprocess.Popen(
                [*node.enter, *sandbox, "--", *spec.argv],
                env=self.env,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                pass_fds=[tell],
            )
            os.close(tell)
            said = info.read()
        assert said, self.log
        self._pid = json.loads(said)["child-pid"]

    @property
    def log(self):
        return self.log_file.read_text(errors="replace")

    @property
    def running(self):
        return self.process.poll() is None

    @property
    def programs(self):
        """The names of its processes."""
        assert self.running, f"{self.name} exited with {self.process.returncode}:\n{self.log}"
        with contextlib.suppress(psutil.NoSuchProcess):
            first = psutil.Process(self._pid)
            return {process.name() for process in (first, *first.children())} - {"bwrap"}
        return set()

    def execute(self, argv, **streams):
        """Runs another command inside it, as a health check or `kubectl exec` does."""
        wait_until(lambda: self.programs)
        enter = [which("nsenter"), f"--target={self._pid}", "--preserve-credentials"]
        enter += ["--user", "--mount", "--pid", "--ipc", "--uts", "--root", "--wd"]
        return subprocess.run(
            [*self.node.enter, *enter, *argv],
            env=self.env,
            timeout=COMMAND_TIMEOUT_S,
            **(streams or {"stdin": subprocess.DEVNULL, "capture_output": True}),
        )

    def stop(self, grace_s):
        for number, wait_s in ((self.spec.image.stop_signal, grace_s), (signal.SIGKILL, None)):
            if self.running:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(self._pid, number)
                with contextlib.suppress(subprocess.TimeoutExpired):
                    self.process.wait(wait_s)
