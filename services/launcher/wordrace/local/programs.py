"""Finds a suitable nats-server and PostgreSQL on this machine, or else fetches them."""

import os
import pwd
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from wordrace.errors import LaunchError
from wordrace.local import fetch, folders

Version = tuple[int, ...]

MIN_NATS: Version = (2, 10)
# Older clusters let several writers pass the append guard at once.
MIN_NATS_CLUSTER: Version = (2, 10, 27)
MIN_POSTGRES = 14
# Where packagers put the servers, which is often not on an ordinary user's PATH.
NATS_PLACES = ("/usr/sbin",)
POSTGRES_PLACES = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
)


def version_of(program: Path) -> Version:
    """The version that `program` reports, or () if it won't run."""
    try:
        said = subprocess.run(
            [program, "--version"], capture_output=True, text=True, timeout=30, check=True
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return ()
    found = re.search(r"\d+(\.\d+)*", said)
    return tuple(map(int, found.group().split("."))) if found else ()


def find_nats(minimum: Version = MIN_NATS) -> Path:
    wanted = ".".join(map(str, minimum))
    on_machine = shutil.which(
        "nats-server", path=os.pathsep.join([*os.get_exec_path(), *NATS_PLACES])
    )
    candidates = [Path(on_machine)] if on_machine else []
    for prefix in _cached("nats-*"):
        candidates += prefix.glob("**/*bin/nats-server")
    for program in candidates:
        if version_of(program) >= minimum:
            return program

    reasons = []
    for source, get in (
        (
            "conda-forge",
            partial(fetch.from_conda, f"nats-server>={wanted}", f"nats-conda-{wanted}"),
        ),
        ("apt", partial(fetch.from_debian, "nats-server", "nats-debian")),
    ):
        try:
            prefix = get()
        except fetch.Unavailable as error:
            reasons.append(f"{source}: {error}")
            continue
        for program in prefix.glob("**/*bin/nats-server"):
            if version_of(program) >= minimum:
                return program
        shutil.rmtree(prefix)
        reasons.append(f"{source}: its nats-server is too old, or doesn't run here")
    raise _missing(f"nats-server {wanted} or later", "nats-server", reasons)


def find_postgres(user: pwd.struct_passwd | None, major: int | None = None) -> Path:
    """The folder that holds `postgres` and `initdb`. Existing data needs its own `major`."""
    for folder in _postgres_folders():
        if not (folder / "initdb").exists() or folders.first_closed(folder, user):
            continue
        found = version_of(folder / "postgres")[:1]
        if found == (major,) if major else found >= (MIN_POSTGRES,):
            return folder
    folders.require_reachable(folders.cache(), user, "WORDRACE_CACHE")
    spec = f"postgresql={major}" if major else f"postgresql>={MIN_POSTGRES}"
    try:
        return fetch.from_conda(spec, f"postgresql-{major or 'any'}") / "bin"
    except fetch.Unavailable as error:
        what = f"{major}, which made this data folder" if major else f"{MIN_POSTGRES} or later"
        raise _missing(f"PostgreSQL {what}", "postgresql", [f"conda-forge: {error}"]) from None


def _postgres_folders() -> Iterator[Path]:
    if on_path := shutil.which("postgres"):
        yield Path(on_path).resolve().parent
    for place in POSTGRES_PLACES:
        yield from sorted(Path("/").glob(place), reverse=True)
    for prefix in _cached("postgresql-*"):
        yield prefix / "bin"


def _cached(pattern: str) -> list[Path]:
    return [prefix for prefix in sorted(folders.cache().glob(pattern)) if fetch.is_whole(prefix)]


def _missing(what: str, package: str, reasons: list[str]) -> LaunchError:
    installers = {
        "apt-get": f"sudo apt-get install {package}",
        "dnf": f"sudo dnf install {package.replace('postgresql', 'postgresql-server')}",
        "pacman": f"sudo pacman -S {package}",
        "apk": f"sudo apk add {package}",
    }
    if sys.platform == "darwin":
        advice = f"brew install {package}"
    else:
        known = (command for tool, command in installers.items() if shutil.which(tool))
        advice = next(known, f"your system's package manager, as {package}")
    tried = "".join(f"\n  {reason}" for reason in reasons)
    return LaunchError(
        f"Wordrace needs {what}, and could neither find nor fetch it.{tried}\n"
        f"Install it with: {advice}\n"
        "If that version doesn't suit, put its makers' own build on PATH."
    )
