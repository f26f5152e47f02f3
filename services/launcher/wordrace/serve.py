"""`wordrace serve`: starts everything, keeps it running, and stops it in order."""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import structlog

from wordrace.errors import LaunchError
from wordrace.local.child import Child, is_locked
from wordrace.local.data import RESTORING, Running, Servers, announce, claim, start_servers
from wordrace.local.ports import LOOPBACK, reserve_port
from wordrace.local.services import SERVICES, local_service, reachable
from wordrace.local.supervisor import Supervisor

WATCH_EVERY_S = 0.1
LEADERBOARD_PATIENCE_S = 20.0

log = structlog.get_logger()


class Stop(BaseException):
    """Raised by a signal, so that it also interrupts a slow start."""


def serve(data: Path, host: str, port: int, *, demo: bool) -> None:
    with suppress(Stop), ExitStack() as held, _stopping_on_signals():
        claim(data, held)
        _require_whole(data)
        port = reserve_port(held, host, port)
        servers = start_servers(data, held)
        services = _services(data, servers, (host, port), demo, held)
        held.callback(_stop_services, services)
        for child in services:
            child.start()
        _wait_for(services)

        near = reachable(host)
        url = f"http://[{near}]:{port}" if ":" in near else f"http://{near}:{port}"
        announce(data, Running(url, servers.nats.url("admin"), servers.database_url), held)
        print(f"Wordrace is running at {url} with its data in {data}", flush=True)
        _supervise(data, servers, services)


@contextmanager
def _stopping_on_signals() -> Iterator[None]:
    """The first signal ends the block. Afterwards they are ignored, so cleaning up is whole."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        numbers.append(signal.SIGHUP)

    def ignore() -> None:
        for number in numbers:
            signal.signal(number, signal.SIG_IGN)

    def stop(*_: object) -> None:
        ignore()
        raise Stop

    for number in numbers:
        signal.signal(number, stop)
    try:
        yield
    finally:
        ignore()


def _require_whole(data: Path) -> None:
    if (data / RESTORING).exists():
        raise LaunchError(
            f"A restore into {data} didn't finish. Run `wordrace restore` again before serving."
        )


def _services(
    data: Path, servers: Servers, address: tuple[str, int], demo: bool, held: ExitStack
) -> list[Child]:
    children = []
    for service in SERVICES:
        env = dict(os.environ, WORDRACE_NATS_URL=servers.nats.url(service), WORDRACE_REPLICAS="1")
        env["WORDRACE_DATABASE_URL"] = "" if service == "game" else servers.database_url
        env["WORDRACE_AUTO_SWITCH_ON"] = "true"  # No earlier release can be running beside it.
        env["WORDRACE_DISK_PATH"] = str(data)
        if demo:
            env["WORDRACE_DEMO"] = "true"
        listen = address if service == "gateway" else (LOOPBACK, reserve_port(held))
        command = [sys.executable, "-m", "wordrace", service]
        children.append(
            local_service(service, command, env, listen, data / "run" / f"{service}.pid")
        )
    return children


def _wait_for(services: list[Child]) -> None:
    game, leaderboard, gateway = services
    game.wait_ready()
    gateway.wait_ready()
    try:
        leaderboard.wait_ready(LEADERBOARD_PATIENCE_S)
    except LaunchError:
        if not leaderboard.running:
            raise
        # Races don't need it, and `wordrace rebuild`, which may be the cure, needs us running.
        log.warning("leaderboard_not_ready")


def _stop_services(services: list[Child]) -> None:
    """The gateway goes first, so that moves already on their way are still answered."""
    *others, gateway = services
    gateway.stop()
    for child in others:
        child.ask_to_stop()
    for child in others:
        child.wait_stopped()


def _supervise(data: Path, servers: Servers, services: list[Child]) -> None:
    supervisor = Supervisor(servers, services)
    while True:
        if (data / RESTORING).exists():
            _stand_aside(data, services)
        supervisor.check()
        time.sleep(WATCH_EVERY_S)


def _stand_aside(data: Path, services: list[Child]) -> None:
    """The services remember the empty log and its secret, so a restore needs them stopped."""
    log.info("stopping_services_for_restore")
    _stop_services(services)
    while is_locked(data / RESTORING):
        time.sleep(WATCH_EVERY_S)
    _require_whole(data)
    for child in services:
        child.start()
