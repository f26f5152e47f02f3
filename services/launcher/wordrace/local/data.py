"""The data folder of `wordrace serve`.

| entry            | holds                                                          |
| ---------------- | -------------------------------------------------------------- |
| nats/, postgres/ | the two servers' data                                          |
| passwords.json   | PostgreSQL's password                                          |
| lock             | locked by the one command that runs the servers                |
| running.json     | their URLs, which mean something only while `lock` is locked   |
| restoring        | locked during a restore; left unlocked by one that didn't end  |
| backups/         | the backups, unless the host chose another folder              |
| backups.json     | where they are, and the id in their names                      |
| run/, logs/      | the children's pid files, and the two servers' logs            |
"""

import fcntl
import json
import stat
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec

from wordrace.errors import LaunchError
from wordrace.local import folders
from wordrace.local.child import POLL_S, Child, end_survivors, is_locked
from wordrace.local.nats import Nats, local_nats
from wordrace.local.passwords import new_password
from wordrace.local.postgres import Postgres, local_postgres
from wordrace_shared.runtime.disk import measure

# Another command may hold the lock for an instant, just to see whether it is free.
LOCK_PATIENCE_S = 0.5
RESTORING = "restoring"
DATABASE = "wordrace"
# With less, PostgreSQL may be unable to start, and unable to log why.
MIN_FREE_BYTES = 2**20


class Running(msgspec.Struct, frozen=True):
    url: str
    nats_url: str
    database_url: str


@dataclass(frozen=True)
class Servers:
    nats: Nats
    postgres: Postgres
    database_url: str


def find_running(data: Path) -> Running | None:
    try:
        if is_locked(data / "lock"):
            return msgspec.json.decode((data / "running.json").read_bytes(), type=Running)
    except (FileNotFoundError, NotADirectoryError):
        pass
    return None


def announce(data: Path, running: Running, held: ExitStack) -> None:
    held.callback((data / "running.json").unlink, missing_ok=True)
    with folders.replacing(data / "running.json") as draft:
        draft.write_bytes(msgspec.json.encode(running))


@contextmanager
def locked(path: Path) -> Iterator[bool]:
    """Holds the lock on `path` for the block, and says whether it was to be had."""
    deadline = time.monotonic() + LOCK_PATIENCE_S
    with path.open("a") as file:
        while True:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() > deadline:
                    yield False
                    return
                time.sleep(POLL_S)
        yield True


def claim(data: Path, held: ExitStack) -> None:
    """Makes `data` ours alone until `held` closes, and ends what an earlier start left running."""
    _prepare(data)
    if not held.enter_context(locked(data / "lock")):
        running = find_running(data)
        where = f", at {running.url}" if running else ""
        raise LaunchError(
            f"The data folder {data} is already in use by another Wordrace{where}. "
            "Stop that one, or choose another folder with --data."
        )
    (data / "running.json").unlink(missing_ok=True)
    for name in ("run", "logs"):
        (data / name).mkdir(mode=0o700, exist_ok=True)
    for pid_path in (data / "run").glob("*.pid"):
        end_survivors(pid_path)


def _prepare(data: Path) -> None:
    if data.exists() and not data.is_dir():
        raise LaunchError(f"{data} is a file. Give --data a folder.")
    user = folders.postgres_user(data / "postgres")
    ours = not data.exists() or (data / "lock").exists() or _is_empty(data)
    folders.require_reachable(data.parent if ours else data, user, "--data")
    with folders.umask(0o022):
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folders.first_closed(data, user):
        # Passing through is all that it allows: everything inside is private.
        data.chmod(data.stat().st_mode | stat.S_IXGRP | stat.S_IXOTH)


def _is_empty(folder: Path) -> bool:
    return all(entry.name == "lost+found" for entry in folder.iterdir())


def require_used(data: Path) -> None:
    if not any((data / name).exists() for name in ("nats", "postgres")):
        raise LaunchError(
            f"There is no Wordrace data in {data}. Name its folder with --data, "
            "or set WORDRACE_NATS_URL and WORDRACE_DATABASE_URL."
        )


def require_whole(data: Path) -> None:
    if (data / RESTORING).exists():
        raise LaunchError(f"A restore into {data} didn't finish. Run `wordrace restore` again.")


def start_servers(data: Path, held: ExitStack) -> Servers:
    """Starts nats-server and PostgreSQL on a claimed folder. Closing `held` stops them."""
    _require_room(data)
    nats, postgres = local_nats(data, held), _postgres(data, held)
    _start([*nats.nodes, postgres.child], held)
    return Servers(nats, postgres, postgres.create_database(DATABASE))


def start_postgres(data: Path, held: ExitStack) -> str:
    """Starts it alone, and returns its URL."""
    _require_room(data)
    postgres = _postgres(data, held)
    _start([postgres.child], held)
    return postgres.create_database(DATABASE)


def _require_room(data: Path) -> None:
    if (disk := measure(data)) and disk.free_bytes < MIN_FREE_BYTES:
        raise LaunchError(f"{disk.describe(data)} Make room on it, and start again.")


def _postgres(data: Path, held: ExitStack) -> Postgres:
    return local_postgres(data, _postgres_password(data / "passwords.json"), held)


def _start(children: list[Child], held: ExitStack) -> None:
    for child in children:
        held.callback(child.stop)
        child.start()
    for child in children:
        child.wait_ready()


def _postgres_password(path: Path) -> str:
    if not path.exists():
        with folders.replacing(path) as draft:
            draft.write_text(json.dumps({"postgres": new_password()}))
    try:
        return msgspec.json.decode(path.read_bytes(), type=dict[str, str])["postgres"]
    except (msgspec.DecodeError, KeyError):
        raise LaunchError(f"{path} is damaged. Put back a copy of it.") from None
