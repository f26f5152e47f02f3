"""A whole Wordrace as real processes, built from the parts that `wordrace serve` uses.

Every handle is a `wordrace.local.child.Child`: kill, stop, start, pause, resume, wait_ready, pid,
port, running, env and log. Ports stay the same over restarts.
"""

import json
import secrets
import signal
import sys
import time
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import cache
from importlib.resources import files
from pathlib import Path

import nats

from tests.support.clock import OffsetClock
from tests.support.environment import CHECKOUT, clean_environment, scratch_folder
from tests.support.forked import CAN_FORK, ForkedChild
from wordrace.local.blocking import blocking
from wordrace.local.nats import local_nats
from wordrace.local.passwords import new_password
from wordrace.local.ports import LOOPBACK, reserve_port
from wordrace.local.postgres import local_postgres
from wordrace.local.services import local_service
from wordrace_shared.contracts.dates import day_end_ms, day_of
from wordrace_shared.postgres.migrations import migrate

CLUSTER_FORMS_S = 10
MAX_CLUSTER_STARTS = 5
END_OF_DAY_MS = 20 * 60_000
COUNTDOWN_S = 3
SCHEMAS = ("gateway", "leaderboard")
DEFAULTS = {"WORDRACE_RATE_LIMITS": "off", "WORDRACE_PARTITIONS": "2"}


def _root(held, in_memory):
    root = held.enter_context(scratch_folder(in_memory=in_memory))
    for name in ("run", "logs"):
        (root / name).mkdir()
    return root


@contextmanager
def running_postgres(*, in_memory=False):
    with ExitStack() as held:
        server = local_postgres(_root(held, in_memory), new_password(), held)
        held.callback(server.child.stop)
        # The data is about to be deleted, so the last stop needn't wait for a checkpoint.
        held.callback(setattr, server.child, "stop_signal", signal.SIGQUIT)
        server.child.start()
        server.child.wait_ready()
        yield server


@cache
def _migrated_template(server, schemas):
    """Copying a database is far quicker than migrating one."""
    name = "_".join(("migrated", *schemas))
    url = server.create_database(name)
    for schema in schemas:
        blocking(migrate(url, Path(files(f"wordrace_{schema}")) / "migrations", schema))
    return name


def wait_until(condition, timeout_s=60):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {timeout_s} s"
        time.sleep(0.02)
    return value


class Stack:
    """Running and ready once made. Use it as a context manager, or call `close`.

    It makes a database on `postgres` if given one, and otherwise runs its own PostgreSQL.
    A value of None in `env` unsets one of the harness's defaults. `prepare_nats` is given each
    NATS node before its first start.

    A `light` Stack is cheaper: it keeps its data in memory, and forks its services from a process
    that has their libraries loaded. One on a given `postgres` is always light. The benchmark and
    the fault run need a real disk and processes as shipped, so theirs are not.

    Its clock starts at `now`. Without that it starts at the real time, except that a light Stack
    skips the last minutes of a day, so that the date doesn't change under a test.
    """

    def __init__(
        self,
        *,
        games=1,
        gateways=1,
        leaderboards=1,
        env=None,
        now=None,
        cluster=False,
        postgres=None,
        light=False,
        prepare_nats=lambda _: None,
    ):
        self._light = light or postgres is not None
        self.games, self.gateways, self.leaderboards, self.nats_nodes = [], [], [], []
        with ExitStack() as self._held:
            self.folder = _root(self._held, self._light)
            self._clock = OffsetClock(self.folder / "clock")
            if now:
                self.set_time(now)
            elif self._light:
                self._skip_end_of_day()
            counts = {"game": games, "leaderboard": leaderboards, "gateway": gateways}
            self._start_postgres(postgres, tuple(s for s in SCHEMAS if counts[s]))
            self._start_nats(cluster, prepare_nats)
            wanted = DEFAULTS | {"WORDRACE_REPLICAS": str(len(self.nats_nodes))} | (env or {})
            self.env = {key: str(value) for key, value in wanted.items() if value is not None}
            self.env |= {"WORDRACE_NATS_URL": self.nats_url}
            self.env |= {"WORDRACE_DATABASE_URL": self.database_url}
            for service, count in counts.items():
                for _ in range(count):
                    self.add(service)
            self.wait_ready()
            self._held = self._held.pop_all()

    def _skip_end_of_day(self):
        now_ms = self._clock()
        if (left_ms := day_end_ms(day_of(now_ms)) - now_ms) < END_OF_DAY_MS:
            self._clock.move(left_ms)

    def _start_postgres(self, shared, schemas):
        server = shared or self._held.enter_context(running_postgres(in_memory=self._light))
        self._own_postgres = None if shared else server.child
        template = _migrated_template(server, schemas) if shared else "template1"
        name = f"test_{secrets.token_hex(6)}"
        self.database_url = server.create_database(name, template)

    def _start_nats(self, cluster, prepare):
        self._nats = local_nats(self.folder, self._held, nodes=3 if cluster else 1)
        self.nats_nodes = self._nats.nodes
        self.nats = self.nats_nodes[0]
        self.nats_url = self._nats.url("admin")
        for node in self.nats_nodes:
            prepare(node)
            self._held.callback(node.kill)
        for _ in range(MAX_CLUSTER_STARTS):
            for node in self.nats_nodes:
                node.kill()
            for node in self.nats_nodes:
                node.start()
            for node in self.nats_nodes:
                node.wait_ready()
            if not cluster or self._holds_three_replicas():
                return
        raise AssertionError(f"the cluster never formed:\n{self.nats.log}")

    def _holds_three_replicas(self):
        """A new cluster of 2.10.27 now and then has a leader that finds no room for a third copy.

        It stays so for a minute or more, and a restart cures it.
        """
        deadline = time.monotonic() + CLUSTER_FORMS_S
        while not self.ask_jetstream("STREAM.CREATE.PROBE", {"name": "PROBE", "num_replicas": 3}):
            if time.monotonic() > deadline:
                return False
            time.sleep(0.05)
        return wait_until(self._delete_probe)

    def _delete_probe(self):
        self.ask_jetstream("STREAM.DELETE.PROBE")
        return self.ask_jetstream("STREAM.NAMES").get("total") == 0

    def add(self, service, env=None, module="tests.support.run_service"):
        """Starts one more "game", "gateway" or "leaderboard", and returns it without waiting."""
        group = getattr(self, f"{service}s")
        name = f"{service}-{len(group)}"
        settings = clean_environment() | self.env | {"PYTHONPATH": str(CHECKOUT)}
        settings |= {"WORDRACE_NATS_URL": self.nats_url_for(service)} | (env or {})
        child = local_service(
            service,
            [sys.executable, "-m", module, service, f"{self.folder}/clock"],
            settings,
            (LOOPBACK, reserve_port(self._held)),
            self.folder / "run" / f"{name}.pid",
            self.folder / "logs" / f"{name}.log",
        )
        # Forks share a hash seed. Two of a kind must not, or they could agree only because of it.
        if self._light and CAN_FORK and not group:
            child = ForkedChild.like(child)
        group.append(child)
        self._held.callback(child.kill)
        child.start()
        return child

    @property
    def urls(self):
        return [f"http://{LOOPBACK}:{gateway.port}" for gateway in self.gateways]

    @property
    def url(self):
        return self.urls[0]

    def nats_url_for(self, service):
        """The URL with that service's own user, and so with its permissions."""
        return self._nats.url(service)

    @property
    def postgres(self):
        assert self._own_postgres, "other tests share this PostgreSQL: pass own_postgres=True"
        return self._own_postgres

    @property
    def children(self):
        servers = [*self.nats_nodes, *filter(None, [self._own_postgres])]
        return [*servers, *self.games, *self.leaderboards, *self.gateways]

    def wait_ready(self):
        """Waits for every process that hasn't been stopped, killed or paused."""
        for child in self.children:
            if child.wanted and not child.paused:
                child.wait_ready()

    def nats_leader(self, stream):
        """The node of a cluster that leads `stream`, once one does."""
        nodes = {node.name: node for node in self.nats_nodes if node.running and not node.paused}

        def leader():
            info = self.ask_jetstream(f"STREAM.INFO.{stream}")
            return nodes.get(info.get("cluster", {}).get("leader"))

        return wait_until(leader)

    def ask_jetstream(self, question, body=None):
        """JetStream's answer, or {} if it gave none or an error."""
        request = json.dumps(body).encode() if body else b""
        urls = zip(self.nats_nodes, self.nats_url.split(","), strict=True)
        live = [url for node, url in urls if node.running and not node.paused]

        async def ask():
            async with await nats.connect(live) as client:
                try:
                    reply = await client.request(f"$JS.API.{question}", request, timeout=2)
                except (nats.errors.Error, TimeoutError):
                    reply = None
            answer = json.loads(reply.data) if reply else {}
            return {} if "error" in answer else answer

        return blocking(ask())

    def now(self):
        return datetime.fromtimestamp(self._clock() / 1000, UTC)

    def set_time(self, moment):
        """Moves every service's clock to `moment`, from where it runs on."""
        assert moment.tzinfo, "give the time a zone"
        self._clock.move(round(moment.timestamp() * 1000) - self._clock())

    def advance(self, seconds):
        self._clock.move(round(seconds * 1000))

    def skip_countdown(self):
        """Starts the races that are counting down. Only for a Stack whose clock is yours."""
        self.advance(COUNTDOWN_S)

    def close(self):
        self._held.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
