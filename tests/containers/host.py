"""Somebody with a checkout and a shell, who does as docs/cluster.md says."""

import json
import os
import re
import select
import shlex
import socket
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import closing, contextmanager
from pathlib import Path

from tests.containers import relay
from tests.containers.docker import Docker
from tests.containers.engine import Engine
from tests.containers.files import output
from tests.containers.kubectl import Kubectl
from tests.containers.kubernetes import Cluster
from tests.support.environment import CHECKOUT, scratch_folder
from tests.support.programs import find_tool

# Caddy makes its own certificate for a name under localhost, and asks no authority for one.
DOMAIN = "race.localhost"
UID = 1000
MAX_CALL_BYTES = 65536


def manual():
    """The page's shell blocks, by their chapter and section."""
    blocks, titles = defaultdict(str), {}
    page = (CHECKOUT / "docs/cluster.md").read_text().replace("play.example.org", DOMAIN)
    for level, title, block in re.findall(r"^(##+) (.+)|^```sh\n((?s:.+?))^```", page, re.M):
        if block:
            blocks[titles["##"], titles["###"]] += block
        else:
            titles |= {"###": None} | {level: title}
    return dict(blocks)


class Host:
    def __init__(self, checkout, engine):
        self.checkout, self.engine = checkout, engine
        self.docker = Docker(engine, UID)
        self.cluster = Cluster(engine, self.docker.pushed)
        self._tools = {"docker": self.docker, "kubectl": Kubectl(self.cluster)}
        self._bin = engine.folder / "bin"
        self._bin.mkdir()
        self._calls = socket.create_server(str(self._bin / "calls"), family=socket.AF_UNIX)
        for name in self._tools:
            command = [sys.executable, "-IS", relay.__file__, self._calls.getsockname(), name]
            (self._bin / name).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
            (self._bin / name).chmod(0o755)

    def types(self, script):
        """Runs it in the checkout until a command fails. The shell has no network."""
        shell = [find_tool("bwrap"), "--dev-bind", "/", "/", "--unshare-user", "--unshare-net"]
        shell += ["--uid", str(UID), "--gid", str(UID), "--die-with-parent"]
        with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
            process = subprocess.Popen(
                [*shell, "sh", "-euc", script],
                cwd=self.checkout,
                env={"PATH": f"{self._bin}{os.pathsep}{os.defpath}"},
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
            )
            try:
                while process.poll() is None:
                    if select.select([self._calls], [], [], 0.05)[0]:
                        self._answer()
            finally:
                process.kill()
                process.wait()
            stdout.seek(0)
            stderr.seek(0)
            said = stdout.read(), stderr.read()
        print(f"$ {script}", *said, sep="\n")
        return subprocess.CompletedProcess(script, process.returncode, *said)

    def follows(self, chapter, section):
        return output(self.types(manual()[chapter, section]))

    def _answer(self):
        with self._calls.accept()[0] as caller:
            call, stdio, *_ = socket.recv_fds(caller, MAX_CALL_BYTES, 3)
            cwd, tool, *argv = json.loads(call)
            try:
                caller.sendall(b"%d" % (self._tools[tool](argv, Path(cwd), stdio) or 0))
            finally:
                for descriptor in stdio:
                    os.close(descriptor)

    def close(self):
        self._calls.close()


@contextmanager
def hosting(checkout, builder):
    with (
        scratch_folder(in_memory=True) as folder,
        closing(Engine(folder, builder)) as engine,
        closing(Host(checkout, engine)) as host,
    ):
        yield host
