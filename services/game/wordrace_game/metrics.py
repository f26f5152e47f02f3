"""The game service's Prometheus metrics."""

from prometheus_client import Counter, Gauge

CONFLICTS = Counter("wordrace_append_conflicts", "Appends that another writer got in ahead of.")
DAMAGED = Counter("wordrace_damaged_matches", "Reads of a match that the log could not replay.")
CACHED = Gauge("wordrace_cached_matches", "Matches that this worker holds in memory.")
EXPIRED = Counter("wordrace_expired_commands", "Commands dropped because they came too late.")
BACKLOG = Gauge("wordrace_backlog_seconds", "Deals, hints and replays that wait, by estimate.")
REFUSED = Counter("wordrace_refused_work", "Work for which the worker had no room.", ["what"])
BOT_SEATS = Gauge("wordrace_house_bot_seats", "Seats that house bots are playing or promised to.")
HELD = Counter("wordrace_held_scores", "Scores that were held as too quick and too good.")
