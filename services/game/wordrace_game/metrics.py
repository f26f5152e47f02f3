"""The game service's Prometheus metrics."""

from prometheus_client import Counter, Gauge

CONFLICTS = Counter("wordrace_append_conflicts", "Appends that another writer got in ahead of.")
DAMAGED = Counter("wordrace_damaged_matches", "Reads of a match that the log could not replay.")
CACHED = Gauge("wordrace_cached_matches", "Matches that this worker holds in memory.")
EXPIRED = Counter("wordrace_expired_commands", "Commands dropped because they came too late.")
