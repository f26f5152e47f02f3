"""The log's room as Prometheus metrics. A figure that is unknown is left out."""

import contextlib
from collections.abc import Callable, Iterator

from prometheus_client import REGISTRY, Metric
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from ..contracts.condition import Storage

Source = Callable[[], Storage | None]


class _StorageCollector(Collector):
    def __init__(self, source: Source) -> None:
        self._source = source

    def describe(self) -> list[Metric]:
        return []  # Which metrics there are changes with what is known.

    def collect(self) -> Iterator[Metric]:
        if (storage := self._source()) is None:
            return
        for name, value, meaning in (
            ("disk_free_bytes", storage.disk_free_bytes, "Free room on the log's disk."),
            ("disk_used_bytes", storage.disk_used_bytes, "Used room on the log's disk."),
            ("log_bytes", storage.log_bytes, "The size of one copy of the log."),
            ("log_limit_bytes", storage.log_limit_bytes, "The most that the log may hold."),
            ("log_full", storage.refuses_moves, "1 while the log refuses moves."),
            (
                "last_backup_timestamp_seconds",
                (storage.last_backup_ms or 0) / 1000,
                "When the last backup was made, or 0 if there has been none.",
            ),
        ):
            if value is not None:
                yield GaugeMetricFamily(f"wordrace_{name}", meaning, value)


@contextlib.contextmanager
def exporting_storage(source: Source) -> Iterator[None]:
    collector = _StorageCollector(source)
    REGISTRY.register(collector)
    try:
        yield
    finally:
        REGISTRY.unregister(collector)
