"""The variables and the folders that a test's processes are given."""

import os
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

from wordrace.local import folders

CHECKOUT = Path(__file__).parents[2]
MEMORY = Path("/dev/shm")
MIN_FREE_MEMORY_BYTES = 2 * 2**30


def clean_environment():
    """This process's environment, without the developer's own settings."""
    kept = {
        key: value
        for key, value in os.environ.items()
        if not key.startswith("WORDRACE_") or key in ("WORDRACE_CACHE", "WORDRACE_TEST_LAG")
    }
    # Many container images set this, and then every process compiles the whole checkout again.
    kept.pop("PYTHONDONTWRITEBYTECODE", None)
    return kept


def _memory_has_room():
    return os.access(MEMORY, os.W_OK) and shutil.disk_usage(MEMORY).free > MIN_FREE_MEMORY_BYTES


@contextmanager
def scratch_folder(*, in_memory=False):
    """A folder that PostgreSQL's user can reach, which pytest's `tmp_path` isn't under root.

    With `in_memory` it is on a RAM disk, if the machine has one with room. The servers still sync
    every write there, but needn't wait. A killed process loses no more than it would on a disk,
    where its writes would survive in the kernel's cache.
    """
    parent = Path(MEMORY if in_memory and _memory_has_room() else tempfile.gettempdir()).resolve()
    if folders.first_closed(parent, folders.postgres_user(parent / "none")):
        parent = Path("/tmp")
    folder = Path(tempfile.mkdtemp(prefix="wordrace-", dir=parent))
    folder.chmod(0o711)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
