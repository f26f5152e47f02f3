"""A rotating set of backups: where they are, what they are called, and which of them go.

A name holds its set's id, which `lineage` gives, and only files with this set's id are ever
removed. So what goes on after a loss can't rotate out the backups from before it.
"""

import os
import re
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import msgspec

from wordrace.errors import LaunchError
from wordrace.local.folders import replacing

DESCRIPTION = "backups.json"
KEEP_DAMAGED = 2
# An upgrade that fails part way is backed up again at each start. It has three steps, so this many
# always include the data as it was before the first.
KEEP_UPGRADES = 3
ABANDONED_AFTER_S = 600

_TIME = "%Y-%m-%dT%H%M%SZ"
_NAME = re.compile(
    r"wordrace-(?P<id>[0-9a-f]{8})-(?P<time>\d{4}-\d\d-\d\dT\d{6}Z)"
    r"(?:-before-upgrade-(?P<versions>[\d.]+\d))?(?P<damaged>-damaged)?\.backup"
)


class Kept(NamedTuple):
    made_at: datetime
    path: Path
    maker: str
    # What the data was at before an upgrade. It is empty for a daily backup.
    versions: str
    damaged: bool


class Shelf(msgspec.Struct, frozen=True):
    """`serve` keeps its own in the data folder, so that other commands find its backups."""

    id: str
    folder: str
    keep: int
    # Why the last attempt failed, if it did.
    failure: str = ""

    def path(self, now: datetime, versions: str = "", *, damaged: bool = False) -> Path:
        kind = (f"-before-upgrade-{versions}" if versions else "") + "-damaged" * damaged
        return Path(self.folder, f"wordrace-{self.id}-{now.astimezone(UTC):{_TIME}}{kind}.backup")

    def ours(self) -> list[Kept]:
        """Newest first."""
        return [kept for kept in backups_in(Path(self.folder)) if kept.maker == self.id]

    def rotate(self, made: Path) -> None:
        """Each kind pushes out only its own, so a damaged backup never costs a good one."""
        # The one just made counts as the newest, even if the clock has been set back.
        found = sorted(self.ours(), key=lambda kept: kept.path != made)
        good = [kept for kept in found if not kept.damaged]
        upgrades: dict[str, Kept] = {}
        for kept in good:
            upgrades.setdefault(kept.versions, kept)
        staying = {
            *[kept for kept in good if not kept.versions][: self.keep],
            *[kept for kept in upgrades.values() if kept.versions][:KEEP_UPGRADES],
            *[kept for kept in found if kept.damaged][:KEEP_DAMAGED],
        }
        for kept in found:
            if kept not in staying:
                kept.path.unlink(missing_ok=True)

    def sweep(self) -> None:
        """Removes what a backup that was killed left behind. Another may be under way."""
        for draft in Path(self.folder).glob(f".*wordrace-{self.id}-*"):
            with suppress(FileNotFoundError):
                if time.time() - draft.stat().st_mtime > ABANDONED_AFTER_S:
                    draft.unlink()

    def store(self, data: Path) -> None:
        if self != stored_shelf(data):
            with replacing(data / DESCRIPTION) as draft:
                draft.write_bytes(msgspec.json.encode(self))


def backups_in(folder: Path) -> list[Kept]:
    """Those of every installation, newest first."""
    found = []
    for path in folder.glob("wordrace-*.backup"):
        if name := _NAME.fullmatch(path.name):
            try:
                made_at = datetime.strptime(name["time"], _TIME).replace(tzinfo=UTC)
            except ValueError:
                continue
            found.append(
                Kept(made_at, path, name["id"], name["versions"] or "", bool(name["damaged"]))
            )
    return sorted(found, reverse=True)


def stored_shelf(data: Path) -> Shelf | None:
    try:
        return msgspec.json.decode((data / DESCRIPTION).read_bytes(), type=Shelf)
    except (FileNotFoundError, NotADirectoryError, msgspec.DecodeError):
        return None


def require_writable(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        why = "" if os.access(folder, os.W_OK) else "this user may not write there"
    except OSError as error:
        why = "it is a file" if folder.is_file() else str(error.strerror)
    if why:
        raise LaunchError(
            f"Can't keep backups in {folder}: {why}. "
            "Choose another folder with --backups or WORDRACE_BACKUP_DIR."
        )


def open_shelf(data: Path, folder: Path, keep: int) -> Shelf:
    """Its id is that of its last backup, and each new backup works it out again."""
    before = stored_shelf(data)
    shelf = Shelf(before.id if before else "", str(folder), keep)
    shelf.store(data)
    return shelf


def last_good(data: Path) -> Kept | None:
    shelf = stored_shelf(data)
    return next((kept for kept in shelf.ours() if not kept.damaged), None) if shelf else None
