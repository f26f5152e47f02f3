"""Where data and fetched programs go, and who may reach them.

PostgreSQL refuses to run as root. Root therefore runs it as another user, who must be able to
pass through every folder above its programs and its data.
"""

import fcntl
import os
import pwd
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from wordrace.errors import LaunchError


def is_root() -> bool:
    return os.geteuid() == 0


def default_data() -> Path:
    return Path("/var/lib/wordrace") if is_root() else platformdirs.user_data_path("wordrace")


def cache() -> Path:
    if chosen := os.environ.get("WORDRACE_CACHE"):
        return Path(chosen).expanduser().resolve()
    return Path("/var/cache/wordrace") if is_root() else platformdirs.user_cache_path("wordrace")


def postgres_user(folder: Path) -> pwd.struct_passwd | None:
    """Who runs the PostgreSQL whose data is in `folder`. None means whoever we are."""
    if not is_root():
        return None
    if folder.exists() and (owner := folder.stat().st_uid) != 0:
        try:
            return pwd.getpwuid(owner)
        except KeyError:
            raise LaunchError(
                f"{folder} belongs to user {owner}, who doesn't exist here. "
                f"Hand it over with: chown -R nobody {folder}"
            ) from None
    for name in ("postgres", "nobody"):
        try:
            return pwd.getpwnam(name)
        except KeyError:
            continue
    raise LaunchError(
        "PostgreSQL refuses to run as root, and there is no user called postgres or nobody. "
        "Run Wordrace as an ordinary user."
    )


def first_closed(path: Path, user: pwd.struct_passwd | None) -> Path | None:
    """The highest existing folder on the way to `path` that `user` can't pass through."""
    if user is None:
        return None
    for step in (*reversed(path.parents), path):
        if not step.exists():
            break
        found = step.stat()
        if found.st_uid == user.pw_uid:
            needed = stat.S_IXUSR
        else:
            needed = stat.S_IXGRP if found.st_gid == user.pw_gid else stat.S_IXOTH
        if not found.st_mode & needed:
            return step
    return None


def require_reachable(path: Path, user: pwd.struct_passwd | None, setting: str) -> None:
    if user and (closed := first_closed(path, user)):
        raise LaunchError(
            f"PostgreSQL refuses to run as root, so it runs as {user.pw_name}, who can't reach "
            f"{path} because {closed} is private. Choose another folder with {setting}, such as "
            "one under /var/lib, or run Wordrace as an ordinary user."
        )


@contextmanager
def umask(mask: int) -> Iterator[None]:
    before = os.umask(mask)
    try:
        yield
    finally:
        os.umask(before)


@contextmanager
def changing_cache() -> Iterator[Path]:
    """The cache, which one process at a time may change and every user may read."""
    folder = cache()
    with umask(0o022):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            lock = (folder / "lock").open("w")
        except OSError as error:
            raise LaunchError(
                f"Can't write to {folder}: {error.strerror}. Choose another with WORDRACE_CACHE."
            ) from None
        with lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield folder


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A private draft that takes the place of `path`, on disk, only if the block succeeds."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600, exist_ok=False)
        yield draft
        _sync(draft)
        rename(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def rename(old: Path, new: Path) -> None:
    """Within one folder, and so that a power cut can't undo it."""
    old.replace(new)
    _sync(new.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
