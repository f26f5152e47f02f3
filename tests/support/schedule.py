"""The order in which a parallel run hands its files out."""

# Slowest first, so that no worker is left with a long file once the others have finished.
# Each is the start of a path. A file that isn't listed still runs, after these.
SLOW = (
    "tests/faults/",
    "tests/engines/",
    "tests/browser/",
    "tests/containers/",
    "tests/hosting/",
    "tests/damage/",
    "tests/disk/",
    "tests/postgres/",
    "tests/launcher/test_backup.py",
    "tests/launcher/test_daily_backups.py",
    "tests/launcher/test_lost_halves.py",
    "tests/launcher/test_status.py",
    "tests/launcher/test_serve.py",
    "tests/gateway/test_outages.py",
    "tests/leaderboard/test_service.py",
    "tests/system/",
    "tests/gateway/test_limits.py",
    "tests/game/test_workers.py",
)


def turn_of(test):
    return next((n for n, start in enumerate(SLOW) if test.nodeid.startswith(start)), len(SLOW))
