"""One of the three services as a child process."""

import http.client
import time
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from wordrace.local.child import POLL_S, READY_TIMEOUT_S, Child

SERVICES = ("game", "leaderboard", "gateway")


def local_service(
    service: str,
    command: list[str],
    env: Mapping[str, str],
    address: tuple[str, int],
    pid_path: Path,
    log_path: Path | None = None,
) -> Child:
    """`address` is where the gateway serves players, or where another service reports health."""
    host, port = address
    port_setting = "WORDRACE_PORT" if service == "gateway" else "WORDRACE_HEALTH_PORT"
    settings = {key: value for key, value in env.items() if key != "WORDRACE_HEALTH_PORT"}
    settings |= {"WORDRACE_HOST": host, port_setting: str(port)}
    is_ready = partial(_says_ready, reachable(host), port)
    return Child(pid_path.stem, command, settings, pid_path, is_ready, port, log_path)


def reachable(host: str) -> str:
    """An address at which this machine reaches a server that listens on `host`."""
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)


def wait_serving(url: str) -> None:
    """Waits, for a while, until the gateway at `url` is ready."""
    parts, deadline = urlsplit(url), time.monotonic() + READY_TIMEOUT_S
    while not _says_ready(parts.hostname or "", parts.port or 0) and time.monotonic() < deadline:
        time.sleep(POLL_S)


def _says_ready(host: str, port: int) -> bool:
    connection = http.client.HTTPConnection(host, port, timeout=5)
    try:
        connection.request("GET", "/readyz")
        return connection.getresponse().status == http.HTTPStatus.OK
    except (OSError, http.client.HTTPException):
        return False
    finally:
        connection.close()
