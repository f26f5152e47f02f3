"""Machines made of network namespaces. They need no root, and lead to no real network."""

import itertools
import os
import shutil
import subprocess
from contextlib import contextmanager

from tests.support.environment import CHECKOUT, clean_environment
from tests.support.stack import wait_until

TIMEOUT_S = 180
# A namespace's first user is root in name only, and could not start PostgreSQL as another user.
AS_ORDINARY_USER = ("unshare", "--map-user=65534", "--map-group=65534")

_ends = itertools.count()


def ip_program():
    program = shutil.which("ip", path=f"{os.environ['PATH']}:/usr/sbin:/sbin")
    assert program, "these tests need iproute2"
    return program


class Machine:
    def __init__(self, pid):
        self.pid = pid
        self.enter = ("nsenter", f"--target={pid}", "--user", "--net", "--preserve-credentials")

    def run(self, *command, **options):
        return subprocess.run(
            [*self.enter, *map(str, command)],
            env=clean_environment(),
            cwd=CHECKOUT,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_S,
            **options,
        )

    def ip(self, *lines):
        done = self.run(ip_program(), "-batch", "-", input="\n".join(lines) + "\n")
        assert done.returncode == 0, done.stderr
        return done.stdout

    def plug(self, name, address, *, into=None, link=True):
        """Adds an Ethernet interface. The cable's other end is in the machine `into`, as `name`."""
        far = into or self
        end = name if into else f"end{next(_ends)}"
        self.ip(
            f"link add name {name} type veth peer name {end} netns {far.pid}",
            f"address add {address} dev {name}",
            f"link set dev {name} up",
        )
        if link:
            far.ip(f"link set dev {end} up")
            wait_until(lambda: "state UP" in self.ip(f"link show dev {name}"))


@contextmanager
def machine(beside=None):
    """One that is made `beside` another can be given the other end of its cable."""
    unshare = [*beside.enter, "unshare"] if beside else ["unshare", "--map-root-user"]
    command = [*unshare, "--net", "sh", "-c", "echo made && exec cat"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline() == b"made\n", "these tests need user namespaces"
        made = Machine(holder.pid)
        made.ip("link set dev lo up")
        yield made
