"""What /metrics reports."""

from prometheus_client import Counter, Gauge, Histogram

MOVE_SECONDS = Histogram(
    "wordrace_gateway_move_seconds",
    "From sending a move to the game service until it is known to be stored.",
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)
SOCKETS = Gauge("wordrace_gateway_sockets", "Open WebSockets.")
ROOMS = Gauge("wordrace_gateway_watched_matches", "Matches that this gateway is subscribed to.")
SNAPSHOTS = Counter("wordrace_gateway_snapshots", "Snapshots fetched for sockets.")
SLOW_SOCKETS = Counter("wordrace_gateway_slow_sockets", "Sockets dropped for not reading.")
REFUSALS = Counter("wordrace_gateway_refusals", "Errors sent to clients.", ["code"])
DATABASE_UP = Gauge("wordrace_gateway_database_up", "1 while PostgreSQL answers.")
