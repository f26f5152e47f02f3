"""The unit's command, with its settings and its folders, under bubblewrap in place of systemd.

fresh_debian.py runs the unit and the installer under a real systemd.
"""

import socket
import subprocess
import sys
from collections import defaultdict
from contextlib import contextmanager
from ipaddress import ip_address
from pathlib import Path

import msgspec
import psutil
import pytest

from tests.hosting.networks import AS_ORDINARY_USER, machine
from tests.hosting.proxies import SHIPPED, shipped_settings
from tests.launcher.serving import COMMAND, START_TIMEOUT_S
from tests.support.environment import CHECKOUT, clean_environment
from tests.support.programs import find_tool
from tests.support.stack import wait_until
from wordrace.local import folders
from wordrace.systemd import say_ready
from wordrace_shared.runtime.settings import Settings

LISTENING = "0A"
READ = """
import httpx
for end in ("8000/readyz", "8001/metrics", "8002/metrics"):
    print(httpx.get(f"http://127.0.0.1:{end}", timeout=60, trust_env=False).raise_for_status().text)
"""


def unit():
    values = defaultdict(list)
    for line in (SHIPPED / "wordrace.service").read_text().splitlines():
        name, _, value = line.partition("=")
        values[name] += value.split()
    return values


@contextmanager
def listening(address):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(address)
        manager.settimeout(START_TIMEOUT_S)
        yield manager


def test_every_line_of_the_settings_file_is_a_real_setting():
    lines = (SHIPPED / "wordrace.env").read_text().splitlines()
    named = {line.lstrip("#").partition("=")[0] for line in lines if "WORDRACE_" in line}
    assert named <= {f"WORDRACE_{field.name.upper()}" for field in msgspec.structs.fields(Settings)}


def test_systemd_is_also_told_on_an_abstract_socket(monkeypatch, tmp_path):
    monkeypatch.setenv("NOTIFY_SOCKET", f"@{tmp_path.name}{id(tmp_path)}")
    with listening(f"\0{tmp_path.name}{id(tmp_path)}") as manager:
        say_ready()
        assert manager.recv(100) == b"READY=1"


def as_the_unit_says(scratch):
    """All is read-only but the unit's own folders, and those are kept under `scratch`."""
    said = unit()
    command = [find_tool("bwrap"), "--ro-bind", "/", "/", "--dev", "/dev", "--die-with-parent"]
    command += ["--tmpfs", "/var", "--tmpfs", "/run", "--bind", scratch / "notify", "/run/notify"]
    for folder in (f"/var/lib/{said['StateDirectory'][0]}", *said["ReadWritePaths"], "/tmp"):
        (scratch / folder[1:]).mkdir(parents=True)
        command += ["--bind", scratch / folder[1:], folder]
    command += ["--bind", folders.cache(), f"/var/cache/{said['CacheDirectory'][0]}"]
    # These may be under a folder that was just covered.
    command += ["--bind", folders.cache(), folders.cache(), "--ro-bind", CHECKOUT, CHECKOUT]
    command += ["--remount-ro", "/var", "--remount-ro", "/run", "--chdir", "/"]
    settings = dict(pair.split("=") for pair in said["Environment"]) | shipped_settings()
    for name, value in (settings | {"NOTIFY_SOCKET": "/run/notify"}).items():
        command += ["--setenv", name, value]
    return [*command, *COMMAND, *said["ExecStart"][1:]]


def addresses_listened_on(sandbox):
    """The kernel's own table for the sandbox's network, which has each address as a C integer."""
    tables = "".join(path.read_text() for path in Path(f"/proc/{sandbox.pid}/net").glob("tcp*"))
    rows = [line.split() for line in tables.splitlines()]
    numbers = {int(row[1].partition(":")[0], 16) for row in rows if row[3] == LISTENING}
    return {str(ip_address(socket.ntohl(number))) for number in numbers}


@pytest.mark.long
def test_the_units_command_says_when_it_is_ready_backs_up_and_stops_cleanly(scratch):
    with machine() as server, listening(str(scratch / "notify")) as manager:
        command = [*server.enter, *AS_ORDINARY_USER, *as_the_unit_says(scratch)]
        with subprocess.Popen(command, env=clean_environment()) as sandbox:
            try:
                assert manager.recv(100) == b"READY=1"
                read = server.run(sys.executable, "-c", READ)
                assert "wordrace_cached_matches" in read.stdout, read.stderr
                assert "wordrace_projection_halted" in read.stdout

                assert addresses_listened_on(sandbox) == {"127.0.0.1"}
                backups = scratch / shipped_settings()["WORDRACE_BACKUP_DIR"][1:]
                wait_until(lambda: list(backups.glob("wordrace-*.backup")), START_TIMEOUT_S)
            finally:
                for serve in psutil.Process(sandbox.pid).children():
                    serve.terminate()
        assert sandbox.returncode == 0
