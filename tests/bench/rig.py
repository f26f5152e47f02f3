"""The servers under test, each with its load client, and what their processes use."""

import json
import os
import select
import shutil
import socket
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

import psutil

from tests.support.stack import Stack, running_postgres, wait_until
from wordrace.local.fetch import from_conda
from wordrace.local.ports import LOOPBACK, reserve_port

HERE = Path(__file__).parent
MIN_NODE = 22  # Colyseus asks for it.
ORDER_TIMEOUT_S = 300


def say(text):
    print(text, file=sys.stderr, flush=True)


def node_version(program):
    return subprocess.check_output([program, "--print", "process.versions.node"], text=True).strip()


@cache
def node():
    """A Node that is new enough, with the packages of the lock file installed."""
    program = shutil.which("node")
    if not program or int(node_version(program).split(".")[0]) < MIN_NODE:
        program = str(from_conda(f"nodejs>={MIN_NODE}", f"nodejs-{MIN_NODE}") / "bin" / "node")
    lock, installed = HERE / "package-lock.json", HERE / "node_modules" / ".installed"
    if not installed.exists() or installed.read_bytes() != lock.read_bytes():
        path = f"{Path(program).parent}{os.pathsep}{os.environ['PATH']}"
        command = ["npm", "ci", "--no-audit", "--no-fund", "--loglevel=error"]
        subprocess.run(command, cwd=HERE, env=os.environ | {"PATH": path}, check=True)
        shutil.copy(lock, installed)
    return program


@contextmanager
def _running(script, *arguments, **options):
    command = [node(), str(HERE / script), *map(str, arguments)]
    env = os.environ | {"NODE_ENV": "production"}
    with subprocess.Popen(command, env=env, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def _family(pid):
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]


def cpu_s(*pids):
    """User and system time of processes and their descendants, those that have ended too."""
    total = 0.0
    for process in chain.from_iterable(map(_family, pids)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def resident_bytes(pid):
    return psutil.Process(pid).memory_info().rss


@dataclass
class Server:
    name: str
    pids: dict[str, list[int]]
    client: subprocess.Popen
    stack: Stack | None = None

    def send(self, *order):
        print(json.dumps(order), file=self.client.stdin, flush=True)

    def answer(self, timeout_s=ORDER_TIMEOUT_S):
        ready, _, _ = select.select([self.client.stdout], [], [], timeout_s)
        line = self.client.stdout.readline() if ready else ""
        assert line, f"The load client of {self.name} failed or got stuck."
        return json.loads(line)

    def order(self, *order):
        self.send(*order)
        return self.answer()

    def metered(self, *order):
        """The answer, the CPU seconds that each of the server's parts took, and the client's."""
        pids = self.pids | {"client": [self.client.pid]}
        used_s = Counter({part: -cpu_s(*each) for part, each in pids.items()})
        answer = self.order(*order)
        used_s.update({part: cpu_s(*each) for part, each in pids.items()})
        client_s = used_s.pop("client")
        return answer, used_s, client_s


def _client(name, url):
    return _running("load/main.js", name, url, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


@contextmanager
def second_client(server):
    """Its load is kept out of the event loop that takes the first client's times."""
    with _client(server.name, server.stack.url) as client:
        yield Server(server.name, server.pids, client, server.stack)


@contextmanager
def wordrace(rate_limits="off", partitions=None, **shape):
    """As shipped but for the rate limits, and by default one of each process.

    WORDRACE_PARTITIONS is passed on.
    """
    env = {"WORDRACE_PARTITIONS": partitions or os.environ.get("WORDRACE_PARTITIONS")}
    with (
        Stack(env=env | {"WORDRACE_RATE_LIMITS": rate_limits}, **shape) as stack,
        _client("wordrace", stack.url) as client,
    ):
        yield Server("wordrace", running_pids(stack), client, stack)


def running_pids(stack):
    parts = {
        "gateway": stack.gateways,
        "game": stack.games,
        "leaderboard": stack.leaderboards,
        "nats": stack.nats_nodes,
        "postgres": [stack.postgres],
    }
    return {part: [each.pid for each in group if each.running] for part, group in parts.items()}


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


@contextmanager
def peer(name):
    """A name that ends in `_postgres` is that peer with a database of its own."""
    program, arguments, pids = name.removesuffix("_postgres"), [], {}
    with ExitStack() as held:
        if program != name:
            postgres = held.enter_context(running_postgres())
            for setting in ("fsync", "synchronous_commit"):
                assert postgres.run(f"SHOW {setting}") == "on", f"{setting} is off"
            arguments, pids = [postgres.create_database("peer")], {"postgres": [postgres.child.pid]}
        port = reserve_port(held)
        running = _running(f"peers/{program}.js", port, *arguments, stdout=subprocess.DEVNULL)
        server = held.enter_context(running)
        wait_until(lambda: _listens(port))
        client = held.enter_context(_client(program, f"http://{LOOPBACK}:{port}"))
        yield Server(name, {"node": [server.pid]} | pids, client)
