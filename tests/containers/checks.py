"""What must hold of either topology."""

import json

from tests.containers import players
from tests.containers.files import output
from wordrace.backup.format import check
from wordrace_gateway.limits import SIGN_INS

STRIPE = {
    "WORDRACE_STRIPE_PAYMENT_LINK": "https://pay.example.org/pro",
    "WORDRACE_STRIPE_PAYMENT_LINK_ID": "plink_pro",
    "WORDRACE_STRIPE_WEBHOOK_SECRET": "whsec_only_for_gateways",
}
PROBE = """import os, tempfile
tempfile.TemporaryDirectory().cleanup()
print(os.getuid(), os.access("/opt/wordrace", os.W_OK))"""
SPILL = """import sqlite3
sqlite3.connect("").executescript("PRAGMA cache_size=1; CREATE TABLE t AS SELECT zeroblob(2e7)")"""
METRICS = ("/metrics", "/metrics/", "//metrics", "/%6detrics")


def stripe_reaches_only_the_gateways(environments):
    for name, env in environments.items():
        given = {variable: env[variable] for variable in STRIPE if variable in env}
        assert given == (STRIPE if name.startswith("gateway") else {}), f"Stripe in {name}"


def services_are_confined_but_have_a_temporary_folder(host):
    for name in ("game-1", "leaderboard-1", "gateway-1"):
        done = host.engine.containers[name].execute(["python", "-c", PROBE])
        assert done.stdout.split() == [b"10001", b"False"], done.stderr.decode()


def check_has_somewhere_to_sort_a_large_log(tools):
    """A small log fits in SQLite's cache, so `check` passing on one doesn't show this."""
    output(tools.execute(["python", "-c", SPILL]))


def status_finds_all_well(host, wordrace):
    """`wordrace` is how a host's command begins there. Returns the status."""
    status = json.loads(output(host.types(f"{wordrace} status --json")))
    processes = {name: service["processes"] for name, service in status["services"].items()}
    assert (processes["gateway"], processes["game"], processes["nats"]) == (2, 2, 3)
    assert (status["players"], status["matches"], status["problems"]) == (2, 1, [])
    return status


def metrics_are_hidden(home):
    replies = home.does(players.fetch, "/", *METRICS)
    assert replies.pop("/")[0] == 200
    for path, (status, text) in replies.items():
        assert status >= 400 and "wordrace_gateway" not in text, path


def each_network_has_its_own_limit(first, second):
    assert first.does(players.guess_codes) >= SIGN_INS.burst
    assert second.does(players.guess_codes) >= SIGN_INS.burst, "They count as one address."


def a_backup_reaches_the_host(host, chapter):
    saved = host.checkout / "deploy/backups/saved.backup"
    saved.unlink(missing_ok=True)
    assert "Saved" in host.follows(chapter, "Back up")
    assert saved.exists(), "It said Saved, and the file went with the container."
    check(saved)
