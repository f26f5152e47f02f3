"""One nats-server or a cluster of them, from the configuration files that deploy/ ships."""

import json
import socket
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from wordrace.local.child import Child
from wordrace.local.passwords import new_password
from wordrace.local.ports import LOOPBACK, reserve_port
from wordrace.local.programs import MIN_NATS, MIN_NATS_CLUSTER, find_nats

CONF = Path(__file__).with_name("conf")
USERS = ("admin", "game", "gateway", "leaderboard")


@dataclass(frozen=True)
class Nats:
    nodes: list[Child]
    passwords: dict[str, str]

    def url(self, user: str) -> str:
        """Every node, separated by commas, as WORDRACE_NATS_URL takes them."""
        login = f"{user}:{self.passwords[user]}"
        return ",".join(f"nats://{login}@{LOOPBACK}:{node.port}" for node in self.nodes)


def local_nats(root: Path, held: ExitStack, nodes: int = 1) -> Nats:
    """Prepares servers that store under `root`, but doesn't start them."""
    clustered = nodes > 1
    program = find_nats(MIN_NATS_CLUSTER if clustered else MIN_NATS)
    passwords = {user: new_password() for user in USERS}
    shared = {f"NATS_{user.upper()}_PASSWORD": word for user, word in passwords.items()}
    routes = [f"{LOOPBACK}:{reserve_port(held)}" for _ in range(nodes if clustered else 0)]
    if clustered:
        word = shared["NATS_ROUTE_PASSWORD"] = new_password()
        shared["NATS_ROUTES"] = json.dumps([f"nats://route:{word}@{route}" for route in routes])

    children = []
    for index in range(nodes):
        name, port = f"nats-{index}" if clustered else "nats", reserve_port(held)
        (root / name).mkdir(mode=0o700, exist_ok=True)
        env = shared | {
            "NATS_NAME": name,
            "NATS_LISTEN": json.dumps(f"{LOOPBACK}:{port}"),
            "NATS_STORE": json.dumps(str(root / name), ensure_ascii=False),
        }
        if clustered:
            env["NATS_CLUSTER_LISTEN"] = json.dumps(routes[index])
        conf = CONF / ("cluster.conf" if clustered else "server.conf")
        children.append(
            Child(
                name,
                [str(program), "--config", str(conf)],
                env,
                root / "run" / f"{name}.pid",
                partial(_greets, port),
                port,
                log_path=root / "logs" / f"{name}.log",
            )
        )
    return Nats(children, passwords)


def store_of(node: Child) -> Path:
    return Path(json.loads(node.env["NATS_STORE"]))


def _greets(port: int) -> bool:
    try:
        with socket.create_connection((LOOPBACK, port), timeout=2) as connection:
            return connection.recv(4) == b"INFO"
    except OSError:
        return False
