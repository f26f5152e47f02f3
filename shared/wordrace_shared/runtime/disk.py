"""How much room a disk has, and when that is too little."""

import shutil
from pathlib import Path
from typing import NamedTuple

from ..contracts.condition import DISK_LOW, Trouble

# Each threshold is a share of a small disk, and a fixed amount of a large one.
LOW_SHARE, LOW_BYTES = 0.2, 5 * 10**9
RESERVE_SHARE, RESERVE_BYTES = 0.02, 64 * 10**6


class Disk(NamedTuple):
    """The figures of `df`. Blocks that are kept for root count as neither used nor free."""

    used_bytes: int
    free_bytes: int

    @property
    def size_bytes(self) -> int:
        return self.used_bytes + self.free_bytes

    @property
    def is_low(self) -> bool:
        return self.free_bytes < min(LOW_SHARE * self.size_bytes, LOW_BYTES)

    @property
    def is_full(self) -> bool:
        """The log leaves a reserve, since NATS and PostgreSQL take a failed write badly."""
        return self.free_bytes < min(RESERVE_SHARE * self.size_bytes, RESERVE_BYTES)

    def describe(self, path: Path) -> str:
        free, size = in_units(self.free_bytes), in_units(self.size_bytes)
        return f"The disk that holds {path} has {free} free of {size}."

    def warning(self, path: Path) -> Trouble | None:
        return Trouble(DISK_LOW, f"{self.describe(path)} Make room on it.") if self.is_low else None


def measure(path: Path) -> Disk | None:
    """The disk that holds `path`, or that will once it is made. None if it can't be seen."""
    for folder in (path, *path.absolute().parents):
        try:
            usage = shutil.disk_usage(folder)
        except FileNotFoundError:
            continue
        except OSError:
            break
        return Disk(usage.used, usage.free)
    return None


def disk_trouble(path: Path) -> Trouble | None:
    disk = measure(path)
    return disk.warning(path) if disk else None


def in_units(count_bytes: int) -> str:
    for unit, size in (("TB", 10**12), ("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if count_bytes >= size:
            return f"{count_bytes / size:.1f} {unit}"
    return f"{count_bytes} bytes"
