"""`wordrace serve`: starts everything, keeps it running, and stops it in order."""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import structlog

from wordrace.backup.routine import DailyBackups, back_up_before_upgrade
from wordrace.backup.shelf import open_shelf, require_writable
from wordrace.check.accept import accept_lost_half
from wordrace.errors import LaunchError
from wordrace.lan import invitation, lan_address
from wordrace.local.blocking import blocking
from wordrace.local.child import Child, is_locked
from wordrace.local.data import RESTORING, Running, Servers, announce, claim, require_whole
from wordrace.local.halves import start_whole
from wordrace.local.ports import LOOPBACK, reserve_port
from wordrace.local.services import SERVICES, local_service, reachable
from wordrace.local.supervisor import Supervisor
from wordrace.systemd import say_ready
from wordrace.target import explained, with_urls
from wordrace_shared.runtime.public_url import parse_public_url
from wordrace_shared.runtime.settings import Settings

WATCH_EVERY_S = 0.1
LEADERBOARD_PATIENCE_S = 20.0

log = structlog.get_logger()


class Stop(BaseException):
    """Raised by a signal, so that it also interrupts a slow start."""


@dataclass(frozen=True, kw_only=True)
class Options:
    """What the flags and the settings come to together."""

    data: Path
    host: str
    port: int
    backups: Path
    demo: bool
    lan: bool
    accept_loss: bool


def serve(options: Options, settings: Settings) -> None:
    data = options.data
    # Before anything is made, since these can fail.
    public_url = str(parse_public_url(settings.public_url))
    lan_host = lan_address() if options.lan and not public_url else ""
    with suppress(Stop), ExitStack() as held, _stopping_on_signals():
        claim(data, held)
        require_whole(data)
        port = reserve_port(held, options.host, options.port)
        if settings.backup_keep:
            require_writable(options.backups)
        servers, lost = start_whole(data, held, accept_loss=options.accept_loss)
        own = with_urls(servers.nats.url("admin"), servers.database_url)
        shelf = open_shelf(data, options.backups, settings.backup_keep)
        if lost:
            blocking(explained(accept_lost_half(own)))
        back_up_before_upgrade(data, shelf, own)

        public_url = f"http://{lan_host}:{port}" if lan_host else public_url
        health_port = settings.health_port or 0
        addresses = {
            "game": (LOOPBACK, _health_port(held, health_port)),
            "leaderboard": (LOOPBACK, _health_port(held, health_port and health_port + 1)),
            "gateway": (options.host, port),
        }
        services = _services(options, servers, addresses, public_url)
        held.callback(_stop_services, services)
        for child in services:
            child.start()
        _wait_for(services)

        near = reachable(options.host)
        url = f"http://[{near}]:{port}" if ":" in near else f"http://{near}:{port}"
        announce(data, Running(url, own.nats_url, own.database_url), held)
        with suppress(OSError):  # The output may be a file on a full disk.
            print(f"Wordrace is running at {url} with its data in {data}", flush=True)
            if options.lan:
                print(invitation(public_url), flush=True)
        say_ready()
        backups = DailyBackups(data, shelf, own)
        held.callback(backups.stop)
        if lost:
            backups.make_one_soon()
        _supervise(data, servers, services, backups)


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


def _health_port(held: ExitStack, port: int) -> int:
    try:
        return reserve_port(held, LOOPBACK, port)
    except (LaunchError, OverflowError):
        raise LaunchError(
            f"Can't listen on port {port}. WORDRACE_HEALTH_PORT and the port after it must be free."
        ) from None


def _services(
    options: Options, servers: Servers, addresses: dict[str, tuple[str, int]], public_url: str
) -> list[Child]:
    children = []
    for service in SERVICES:
        env = dict(os.environ, WORDRACE_NATS_URL=servers.nats.url(service), WORDRACE_REPLICAS="1")
        env["WORDRACE_DATABASE_URL"] = "" if service == "game" else servers.database_url
        env["WORDRACE_AUTO_SWITCH_ON"] = "true"  # No earlier release can be running beside it.
        env["WORDRACE_DISK_PATH"] = str(options.data)
        env["WORDRACE_PUBLIC_URL"] = public_url
        if options.demo:
            env["WORDRACE_DEMO"] = "true"
        command = [sys.executable, "-m", "wordrace", service]
        pid_path = options.data / "run" / f"{service}.pid"
        children.append(local_service(service, command, env, addresses[service], pid_path))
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
        # Races don't need it, and the host's commands that look into it need us running.
        log.warning("leaderboard_not_ready")


def _stop_services(services: list[Child]) -> None:
    """The gateway goes first, so that moves already on their way are still answered."""
    *others, gateway = services
    gateway.stop()
    for child in others:
        child.ask_to_stop()
    for child in others:
        child.wait_stopped()


def _supervise(data: Path, servers: Servers, services: list[Child], backups: DailyBackups) -> None:
    supervisor = Supervisor(servers, services)
    while True:
        if (data / RESTORING).exists():
            backups.stop()
            _stand_aside(data, services)
            backups.make_one_soon()
        supervisor.check()
        backups.check()
        time.sleep(WATCH_EVERY_S)


def _stand_aside(data: Path, services: list[Child]) -> None:
    """The services remember the empty log and its secret, so a restore needs them stopped."""
    log.info("stopping_services_for_restore")
    _stop_services(services)
    while is_locked(data / RESTORING):
        time.sleep(WATCH_EVERY_S)
    require_whole(data)
    for child in services:
        child.start()
