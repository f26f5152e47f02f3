"""Stand-ins for the public images, so that the tests need no registry.

Each has the image's program, its defaults, BusyBox, and this machine's C library.
"""

import os
import shutil
import signal
from dataclasses import dataclass, field, replace
from pathlib import Path

from tests.containers.programs import busybox, conda_prefix
from tests.support.nats_versions import newest_nats
from tests.support.programs import find_tool

PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
LIBRARIES = {name: Path(name) for name in ("/lib", "/lib64", "/usr/lib") if Path(name).exists()}
# Debian's slim image has these too. It has no wget, unlike Alpine.
COMMANDS = ("sh", "sleep", "cat", "date")
USERS = "root:x:0:0::/root:/bin/sh\npostgres:x:70:70::/var/lib/postgresql:/bin/sh\n"
START_POSTGRES = """
if [ ! -s "$PGDATA/PG_VERSION" ]; then
  echo "$POSTGRES_PASSWORD" > /dev/shm/password
  initdb --username "$POSTGRES_USER" --pwfile /dev/shm/password --auth scram-sha-256
  echo "host all all all scram-sha-256" >> "$PGDATA/pg_hba.conf"
  echo "CREATE DATABASE $POSTGRES_USER" | postgres --single postgres
fi
exec postgres -c listen_addresses='*' -c unix_socket_directories=
"""


@dataclass(frozen=True)
class Image:
    root: Path
    # This machine's files and folders, by where they appear over `root`.
    programs: dict
    env: dict = field(default_factory=lambda: {"PATH": PATH})
    entrypoint: tuple = ()
    command: tuple = ()
    user: str = "0:0"
    workdir: str = "/"
    stop_signal: int = signal.SIGTERM
    # Folders that aren't root's. Docker gives a new volume the owner of the folder that it covers.
    owners: dict = field(default_factory=dict)


def _conda(package, version):
    """Its own path is built into some of its programs, so it appears there too."""
    prefix = conda_prefix(package, version)
    return {"/usr/local": prefix, str(prefix): prefix}


def base_image(name, root):
    """Lays the image out in `root`, which must not exist yet."""
    repository, _, tag = name.partition(":")
    version, _, flavour = tag.partition("-")
    for folder in ("bin", "etc"):
        (root / folder).mkdir(parents=True)
    shutil.copy(busybox(), root / "bin")
    for command in (*COMMANDS, *(["wget"] if flavour == "alpine" else [])):
        (root / "bin" / command).symlink_to("busybox")
    (root / "etc/passwd").write_text(USERS)
    (root / "etc/group").write_text("root:x:0:\n")
    (root / "etc/nsswitch.conf").write_text("hosts: files\n")

    def image(programs, env=None, **defaults):
        return replace(Image(root, LIBRARIES | programs, {"PATH": PATH} | (env or {})), **defaults)

    match repository:
        case "python":
            useradd = Path(shutil.which("useradd", path=PATH + os.pathsep + os.defpath))
            return image(_conda("python", version) | {"/usr/sbin/useradd": useradd})
        case "nats":
            return image({"/usr/local/bin/nats-server": newest_nats()}, entrypoint=("nats-server",))
        case "postgres":
            # The real image starts as root, and hands over to this user by itself.
            data = "/var/lib/postgresql/data"
            return image(
                _conda("postgresql", version),
                {"PGDATA": data},
                command=("sh", "-euc", START_POSTGRES),
                user="70:70",
                stop_signal=signal.SIGINT,
                owners={data: 70},
            )
        case "caddy":
            return image(
                {"/usr/bin/caddy": find_tool("caddy")},
                {"XDG_CONFIG_HOME": "/config", "XDG_DATA_HOME": "/data"},
                command=("caddy", "run", "--config", "/etc/caddy/Caddyfile"),
                workdir="/srv",
            )
    raise LookupError(f"The image {name} was never built or pushed, and has no stand-in.")
