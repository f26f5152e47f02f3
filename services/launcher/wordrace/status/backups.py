"""Which backup is the last that can still be found on this machine."""

from pathlib import Path

from wordrace.backup.shelf import Shelf
from wordrace_shared.wire.status import Backup


def last_on_shelf(shelf: Shelf, noted: Backup | None) -> Backup | None:
    """On one machine the files can be seen, and one that is gone doesn't count."""
    found = [Backup(kept.made_at, str(kept.path), kept.damaged) for kept in shelf.ours()[:1]]
    if noted and Path(noted.path).exists():
        found.append(noted)
    return max(found, key=lambda backup: backup.made_at, default=None)
