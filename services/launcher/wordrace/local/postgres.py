"""A PostgreSQL of our own, on loopback, behind a password."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import asyncpg

from wordrace.errors import LaunchError
from wordrace.local import folders
from wordrace.local.blocking import blocking
from wordrace.local.child import Child, as_user, end_survivors
from wordrace.local.ports import LOOPBACK, reserve_port
from wordrace.local.programs import find_postgres

ROLE = "wordrace"
TIMEOUT_S = 60
ENV = {"PATH": os.defpath, "LC_ALL": "C"}
OPTIONS = {
    "listen_addresses": LOOPBACK,
    "unix_socket_directories": "",
    # A failed statement's text and detail can hold a name or a credential's hash.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
}


@dataclass(frozen=True)
class Postgres:
    child: Child
    password: str

    def url(self, database: str) -> str:
        return _url(self.password, self.child.port, database)

    def create_database(self, name: str, template: str = "template1") -> str:
        """Makes the database unless it exists, and returns its URL."""
        if not self.run("SELECT 1 FROM pg_database WHERE datname = $1", name):
            self.run(f'CREATE DATABASE "{name}" TEMPLATE "{template}"')
        return self.url(name)

    def run(self, statement: str, *values: object) -> object:
        return blocking(_fetch_value(self.url("postgres"), statement, *values))


def local_postgres(root: Path, password: str, held: ExitStack) -> Postgres:
    """Prepares the server whose data is in `root`/postgres, but doesn't start it."""
    data, pid_path = root / "postgres", root / "run" / "postgres.pid"
    user = folders.postgres_user(data)
    version = data / "PG_VERSION"
    programs = find_postgres(user, int(version.read_text()) if version.exists() else None)
    end_survivors(pid_path)
    if not version.exists():
        _initialise(programs, data, password, user)
    port = reserve_port(held)
    command = [str(programs / "postgres"), "-D", str(data), "-p", str(port)]
    command += [f"--{key}={value}" for key, value in OPTIONS.items()]
    child = Child(
        "postgres",
        command,
        ENV,
        pid_path,
        lambda: _answers(_url(password, port, "postgres")),
        port,
        log_path=root / "logs" / "postgres.log",
        user=user,
        stop_signal=signal.SIGINT,
        orphan_signal=signal.SIGQUIT,
        # PostgreSQL would take a zombie, or a stranger with the old pid, for a running server.
        stale_files=(data / "postmaster.pid",),
    )
    return Postgres(child, password)


def _initialise(programs: Path, data: Path, password: str, user: pwd.struct_passwd | None) -> None:
    """Builds the data beside its place and then moves it in, so half of one is never found."""
    if data.exists() and any(data.iterdir()):
        raise LaunchError(f"{data} isn't empty, and isn't PostgreSQL's data. Move it away.")
    for abandoned in data.parent.glob("postgres.new-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    work = Path(tempfile.mkdtemp(prefix="postgres.new-", dir=data.parent))
    (work / "password").write_text(password)
    if user:
        for path in (work / "password", work):
            os.chown(path, user.pw_uid, user.pw_gid)
    command = [str(programs / "initdb"), "-D", str(work / "data"), "-U", ROLE, "-E", "UTF8"]
    command += ["--locale=C", "--auth=scram-sha-256", f"--pwfile={work / 'password'}"]
    done = subprocess.run(
        command, env=ENV, cwd="/", capture_output=True, text=True, check=False, **as_user(user)
    )
    if done.returncode == 0:
        (work / "data").replace(data)
    shutil.rmtree(work)
    if done.returncode:
        raise LaunchError(f"PostgreSQL couldn't make {data}:\n{done.stderr.strip()}")


def _url(password: str, port: int, database: str) -> str:
    return f"postgresql://{ROLE}:{password}@{LOOPBACK}:{port}/{database}"


async def _fetch_value(url: str, statement: str, *values: object) -> object:
    connection = await asyncpg.connect(url, timeout=TIMEOUT_S, ssl=False)
    try:
        return await connection.fetchval(statement, *values, timeout=TIMEOUT_S)
    finally:
        await connection.close()


def _answers(url: str) -> bool:
    try:
        return blocking(_fetch_value(url, "SELECT 1")) == 1
    except asyncpg.InvalidPasswordError:
        raise LaunchError(
            "PostgreSQL refused the password in the data folder's passwords.json. "
            "Put back the file that was made with this data."
        ) from None
    except (OSError, asyncpg.PostgresError, asyncpg.InterfaceError):
        return False
