"""deploy/alerts.yaml, judged by Prometheus's own promtool."""

import re
import shutil
import subprocess

import httpx
import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from tests.hosting.programs import promtool
from tests.hosting.proxies import SHIPPED, shipped_settings
from tests.launcher.serving import Race, api
from tests.support.environment import CHECKOUT
from tests.support.stack import wait_until

ALERTS = CHECKOUT / "deploy/alerts.yaml"
RULES = [rule for group in yaml.safe_load(ALERTS.read_text())["groups"] for rule in group["rules"]]
UP = 'up{job="wordrace-game"}'
REFUSALS = 'wordrace_gateway_refusals_total{code="%s"}'
QUICK_MOVES = 'wordrace_gateway_move_seconds_bucket{le="0.25"}'
MOVES = "wordrace_gateway_move_seconds_count"
FREE, USED = "wordrace_disk_free_bytes", "wordrace_disk_used_bytes"
LOG, LIMIT = "wordrace_log_bytes", "wordrace_log_limit_bytes"
BACKUP = "wordrace_last_backup_timestamp_seconds"
HOUR = 60

# The series in promtool's notation, with a value each minute from the time 0; the minute at which
# to look; and the one alert that must then be firing, if any.
CASES = {
    "nothing is scraped": ({UP: "_x9"}, 6, "NotScraped"),
    "a service is down": ({UP: "1 0x9"}, 4, "ServiceDown"),
    "a service restarts": ({UP: "1 0 1 0 1"}, 3, None),
    "another job is down": ({'up{job="node"}': "0x9"}, 9, None),
    "PostgreSQL is away": ({"wordrace_gateway_database_up": "1 0x9"}, 4, "DatabaseDown"),
    "PostgreSQL restarts": ({"wordrace_gateway_database_up": "1 0 1"}, 1, None),
    "requests time out": ({REFUSALS % "unavailable": "0+3x9"}, 9, "RequestsFailing"),
    "a bug fails requests": ({REFUSALS % "internal_fault": "0+3x9"}, 9, "RequestsFailing"),
    "an upgrade fails a few": ({REFUSALS % "unavailable": "0 0 500x9"}, 7, None),
    "players make mistakes": ({REFUSALS % "not_found": "0+300x9"}, 9, None),
    "moves are slow": ({MOVES: "0+100x20", QUICK_MOVES: "0+94x20"}, 20, "MovesSlow"),
    "a few moves are slow": ({MOVES: "0+100x20", QUICK_MOVES: "0+96x20"}, 20, None),
    "nobody moves": ({MOVES: "9x20", QUICK_MOVES: "0x20"}, 20, None),
    "the log is full": ({"wordrace_log_full": "0 1x9"}, 2, "LogFull"),
    "the log nears its limit": ({LOG: "71x9", LIMIT: "100x9"}, 9, "LogNearlyFull"),
    "the log has room": ({LOG: "69x9", LIMIT: "100x9"}, 9, None),
    "the log has no limit": ({LOG: "1e12x9"}, 9, None),
    "a small disk is low": ({FREE: "1.9e9x9", USED: "8.1e9x9"}, 9, "DiskLow"),
    "a small disk has room": ({FREE: "2.1e9x9", USED: "7.9e9x9"}, 9, None),
    "a large disk is low": ({FREE: "4.9e9x9", USED: "1e12x9"}, 9, "DiskLow"),
    "a large disk has room": ({FREE: "5.1e9x9", USED: "1e12x9"}, 9, None),
    "the disk lasts two days": ({FREE: "40e9-10e6x1440"}, 24 * HOUR, "DiskFilling"),
    "the disk lasts a month": ({FREE: "40e9-1e6x1440"}, 24 * HOUR, None),
    "a backup takes 2 GB": ({FREE: "20e9x1440 18e9x720"}, 36 * HOUR, None),
    "a backup is missed": ({BACKUP: "60x1700"}, 28 * HOUR, "BackupOverdue"),
    "backups are daily": ({BACKUP: "60x1500 90000x200"}, 28 * HOUR, None),
    "entries are lost": ({"wordrace_log_lost_entries": "0 4"}, 1, "DataLost"),
    "a match won't replay": ({"wordrace_damaged_matches_total": "0 1"}, 1, "DataDamaged"),
    "a match won't project": ({"wordrace_projection_damaged_matches": "0 1"}, 1, "DataDamaged"),
    "projection halts": ({"wordrace_projection_halted": "0 1x9"}, 2, "ProjectionHalted"),
    "projection lags": ({"wordrace_projection_lag_seconds": "31+60x9"}, 6, "ProjectionBehind"),
    "projection catches up": ({"wordrace_projection_lag_seconds": "0 60 90 0x9"}, 2, None),
}


def run_promtool(*arguments):
    done = subprocess.run([promtool(), *arguments], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr


def assert_firing(folder, series, minute, alert):
    """That alert fires once, and no other fires at all."""
    expected = [{"labels": f'{{alertname="Wordrace{alert}"}}', "value": 1}] if alert else []
    question = {"expr": 'count by (alertname) (ALERTS{alertstate="firing"})'}
    test = {
        "interval": "1m",
        "input_series": [{"series": name, "values": values} for name, values in series.items()],
        "promql_expr_test": [question | {"eval_time": f"{minute}m", "exp_samples": expected}],
    }
    file = folder / "test.yaml"
    file.write_text(yaml.safe_dump({"rule_files": [str(ALERTS)], "tests": [test]}))
    run_promtool("test", "rules", file)


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(case, marks=pytest.mark.long if minute > HOUR else ())
        for case, (_, minute, _) in CASES.items()
    ],
)
def test_an_alert_fires_for_its_own_fault_and_for_nothing_less(tmp_path, case):
    series, minute, alert = CASES[case]
    assert_firing(tmp_path, {UP: f"1x{minute}"} | series, minute, alert)


def test_every_rule_has_a_case_and_says_what_to_do():
    tested = {f"Wordrace{alert}" for _, _, alert in CASES.values() if alert}
    assert tested == {rule["alert"] for rule in RULES}
    assert all(set(rule["annotations"]) == {"summary", "description"} for rule in RULES)


def test_the_scrape_file_is_valid_and_names_the_ports_of_the_settings(tmp_path):
    for file in (ALERTS, SHIPPED / "prometheus.yml"):
        shutil.copy(file, tmp_path)
    run_promtool("check", "config", "--lint-fatal", tmp_path / "prometheus.yml")
    jobs = yaml.safe_load((tmp_path / "prometheus.yml").read_text())["scrape_configs"]
    settings = shipped_settings()
    assert {job["job_name"]: job["static_configs"][0]["targets"] for job in jobs} == {
        "wordrace-gateway": [f"127.0.0.1:{settings['WORDRACE_PORT']}"],
        "wordrace-game": [f"127.0.0.1:{settings['WORDRACE_HEALTH_PORT']}"],
        "wordrace-leaderboard": [f"127.0.0.1:{int(settings['WORDRACE_HEALTH_PORT']) + 1}"],
    }


def scraped(stack):
    """Each series that the three services export, with its value."""
    found = {}
    for service in ("gateway", "game", "leaderboard"):
        (child,) = getattr(stack, f"{service}s")
        job = f'job="wordrace-{service}"'
        text = httpx.get(f"http://127.0.0.1:{child.port}/metrics", trust_env=False, timeout=60).text
        found[f"up{{{job}}}"] = 1
        for family in text_string_to_metric_families(text):
            for sample in family.samples:
                labels = [f'{name}="{value}"' for name, value in sample.labels.items()]
                found[f"{sample.name}{{{','.join([*labels, job])}}}"] = sample.value
    return found


def held_still(values, minutes):
    return {name: f"{value:f}x{minutes}" for name, value in values.items()}


@pytest.mark.long
def test_the_rules_read_what_the_services_export_and_see_a_log_fill_up(new_stack, tmp_path):
    limited = {"WORDRACE_LOG_MAX_BYTES": 20_000, "WORDRACE_PARTITIONS": 1}
    stack = new_stack(env=limited | {"WORDRACE_DISK_PATH": tmp_path})
    race = Race(stack.url, stack=stack)
    race.drop(1)
    httpx.get(f"{stack.url}/api/v1/me", trust_env=False)  # The refusals are counted from the first.
    wait_until(lambda: f'{LIMIT}{{job="wordrace-gateway"}}' in scraped(stack))

    healthy = scraped(stack)
    named = set(re.findall(r"wordrace_\w+", " ".join(rule["expr"] for rule in RULES)))
    assert named <= {series.partition("{")[0] for series in healthy}
    assert any(series.startswith(QUICK_MOVES.removesuffix("}")) for series in healthy)
    assert_firing(tmp_path, held_still(without_disk(healthy), 20), 20, None)

    numbers = iter(range(10_000))

    def is_full_after_one_more_match():
        asked = {"game": "unsaid", "mode": "challenge", "level": "easy"}
        player = api(stack.url, "POST", "/players", {"name": f"Racer{next(numbers)}"})
        headers = {"Authorization": f"Bearer {player['token']}"}
        httpx.post(f"{stack.url}/api/v1/matches", json=asked, headers=headers, trust_env=False)
        return scraped(stack)['wordrace_log_full{job="wordrace-gateway"}']

    wait_until(is_full_after_one_more_match)
    assert_firing(tmp_path, held_still(without_disk(scraped(stack)), 2), 2, "LogFull")


def without_disk(values):
    """This machine's own disk may really be low."""
    return {name: value for name, value in values.items() if not name.startswith(FREE)}
