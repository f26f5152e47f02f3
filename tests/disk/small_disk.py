"""A small tmpfs in a mount namespace of its own, which needs no root and leaves nothing behind."""

import errno
import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.environment import scratch_folder
from wordrace.local.folders import is_root

MB = 2**20
MAX_SIZE_MB = 256
# `cat` holds the namespace open until this process closes its input, or dies.
HOLD = 'mount -t tmpfs -o "size=$1m,mode=755" small "$2" && echo mounted && exec cat'


class SmallDisk:
    """A command that begins with `enter` sees it at `path`. Any other sees it at `from_outside`."""

    def __init__(self, path, holder_pid):
        self.path = path
        self.from_outside = Path(f"/proc/{holder_pid}/root{path}")
        self.enter = [shutil.which("nsenter"), f"--target={holder_pid}", "--mount"]
        if not is_root():
            # The namespace takes us for root, whom PostgreSQL refuses, so we change back.
            self.enter += ["--user", "--preserve-credentials", shutil.which("unshare")]
            self.enter += [f"--map-user={os.getuid()}", f"--map-group={os.getgid()}"]

    @property
    def usage(self):
        return shutil.disk_usage(self.from_outside)

    def fill(self, leaving_mb=0):
        assert self.usage.total <= MAX_SIZE_MB * MB, "this is not the small disk"
        with (self.from_outside / "filler").open("ab", buffering=0) as filler:
            while (spare := self.usage.free - round(leaving_mb * MB)) > 0:
                try:
                    filler.write(bytes(min(spare, MB)))
                except OSError as error:
                    if error.errno != errno.ENOSPC:
                        raise

    def make_room(self):
        (self.from_outside / "filler").unlink()

    def hold_store_of(self, node):
        """Moves a nats-server that hasn't started yet onto this disk."""
        node.command = [*self.enter, *node.command]
        node.env["NATS_STORE"] = json.dumps(str(self.path))


@contextmanager
def small_disk(size_mb):
    as_root = [] if is_root() else ["--map-root-user"]
    with scratch_folder() as path:
        command = ["unshare", *as_root, "--mount", "sh", "-c", HOLD, "sh", str(size_mb), path]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
            assert holder.stdout.readline() == b"mounted\n", "this needs user namespaces"
            yield SmallDisk(path, holder.pid)
