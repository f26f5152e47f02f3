"""A running clock that a test can move, shared between processes through a mapped file."""

import mmap
import time


class OffsetClock:
    def __init__(self, path):
        if not path.exists():
            path.write_bytes(bytes(8))
        with path.open("r+b") as file:
            # One aligned 64-bit word, so a reader never sees half of a write.
            self._offset_ms = memoryview(mmap.mmap(file.fileno(), 8)).cast("q")

    def __call__(self):
        return time.time_ns() // 1_000_000 + self._offset_ms[0]

    def move(self, by_ms):
        self._offset_ms[0] += by_ms
