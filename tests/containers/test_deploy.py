"""What the real `docker compose config` and `kubectl kustomize` read in deploy/. Nothing runs."""

import json
import re

import pytest

from tests.containers import checks
from tests.containers.files import (
    add_settings,
    changed,
    compose_project,
    copy_checkout,
    kubernetes_objects,
    output,
    run,
)
from tests.containers.pods import bytes_in, data_of, environment
from tests.support.environment import CHECKOUT
from wordrace.local.programs import find_nats
from wordrace_shared.runtime.settings import Settings, load_settings

SERVICES = ("game", "gateway", "leaderboard")
VARIABLES = {f"WORDRACE_{name.upper()}" for name in Settings.__struct_fields__}
# The files fix these, so that a line in .env can't break the topology.
FIXED = ("NATS_URL", "DATABASE_URL", "HOST", "PORT", "HEALTH_PORT", "DISK_PATH", "BACKUP_DIR")
# Each of the others, with a value that isn't its default, and the containers that read it.
CHOSEN = {
    "LOG_LEVEL": ("debug", SERVICES),
    "PARTITIONS": ("4", ["game"]),
    "REPLICAS": ("2", ["game", "tools"]),
    "LOG_COMPRESSION": ("off", ["game", "tools"]),
    "LOG_MAX_BYTES": ("1000000000", ["game", "tools"]),
    "BACKUP_KEEP": ("30", ["backup", "game", "tools"]),
    "AUTO_SWITCH_ON": ("true", ["game"]),
    "DEMO": ("true", ["game", "gateway"]),
    "RATE_LIMITS": ("off", ["game", "gateway"]),
    "LIMITS": ("new_players=2000/100,moves=off", ["gateway"]),
    "EXEMPT_NETWORKS": ("192.0.2.0/24", ["gateway"]),
    "PUBLIC_URL": ("https://other.example.org", ["gateway"]),
    "TRUSTED_PROXIES": ("10.9.0.0/16,fd00::/8", ["gateway"]),
}


def with_passwords(folder):
    output(run(copy_checkout(folder, "deploy") / "deploy/make-env", "race.example.org"))
    return folder


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    return with_passwords(tmp_path_factory.mktemp("checkout"))


def compose_environments(checkout):
    return {name: s["environment"] for name, s in compose_project(checkout)["services"].items()}


def kubernetes_environments(checkout):
    """Its pods are given the names that they have under Compose."""
    objects, found = kubernetes_objects(checkout / "deploy"), {}
    for (kind, name), item in objects.items():
        if kind in ("Deployment", "StatefulSet", "CronJob"):
            workload = item["spec"].get("jobTemplate", item)["spec"]
            count = workload.get("replicas", 1)
            for pod in [f"{name}-{n + 1}" for n in range(count)] if count > 1 else [name]:
                found[pod] = environment(pod, workload["template"]["spec"], objects)
    return found


@pytest.fixture(scope="module", params=[compose_environments, kubernetes_environments])
def read(request):
    return request.param


@pytest.fixture(scope="module")
def environments(read, checkout):
    return read(checkout)


def test_nothing_can_be_deployed_until_passwords_are_made(read, tmp_path):
    with pytest.raises(AssertionError, match=r"PASSWORD|DOMAIN|\.env"):
        read(copy_checkout(tmp_path, "deploy"))


def test_passwords_are_private_distinct_and_never_overwritten(checkout):
    file = checkout / "deploy/.env"
    made = file.read_text()
    assert len(set(re.findall(r"_PASSWORD=(w[0-9a-f]{48})\n", made))) == 6
    assert file.stat().st_mode & 0o077 == 0
    assert run(checkout / "deploy/make-env", "other.example.org").returncode == 1
    assert file.read_text() == made


@pytest.mark.parametrize("typed", ["https://Race.Example.org/", " race.example.org.\r"])
def test_make_env_takes_a_name_as_it_was_pasted(typed, tmp_path):
    output(run(copy_checkout(tmp_path, "deploy") / "deploy/make-env", typed))
    assert (tmp_path / "deploy/.env").read_text().startswith("DOMAIN=race.example.org\n")


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("192.0.2.1", "IP address"),
        ("2001:db8::1", "IP address"),
        ("example.org/race", "no path"),
        ("example.org:8443", "port"),
        ("bücher.example", "xn--"),
        ("a.example\nB=c", "isn't a host name"),
        ("", "isn't a host name"),
    ],
)
def test_make_env_says_why_a_name_will_not_do(typed, reason, tmp_path):
    done = run(copy_checkout(tmp_path, "deploy") / "deploy/make-env", typed)
    assert done.returncode == 1 and reason in done.stderr
    assert not (tmp_path / "deploy/.env").exists()


@pytest.mark.parametrize("service", SERVICES)
def test_two_of_each_service_reach_three_nodes_as_their_own_user(environments, service):
    password = environments["nats-1"][f"NATS_{service.upper()}_PASSWORD"]
    for env in (environments[f"{service}-1"], environments[f"{service}-2"]):
        assert {name for name in env if name.startswith("WORDRACE_")} <= VARIABLES
        settings = load_settings(env)
        urls = set(settings.nats_url.split(","))
        assert settings.replicas == len(urls) == 3
        assert all(url.startswith(f"nats://{service}:{password}@nats-") for url in urls)
        assert bool(settings.database_url) == (service != "game")
        assert environments["nats-1"]["NATS_ADMIN_PASSWORD"] not in json.dumps(env)


def test_the_gateways_are_given_the_name_that_make_env_was(environments):
    assert environments["gateway-1"]["WORDRACE_PUBLIC_URL"] == "https://race.example.org"


def test_every_setting_reaches_the_containers_that_read_it(read, tmp_path):
    assert {f"WORDRACE_{name}" for name in (*FIXED, *CHOSEN)} | set(checks.STRIPE) == VARIABLES
    values = {f"WORDRACE_{name}": value for name, (value, _) in CHOSEN.items()}
    add_settings(with_passwords(tmp_path), values | checks.STRIPE)
    found = read(tmp_path)
    checks.stripe_reaches_only_the_gateways(found)
    for name, (value, readers) in CHOSEN.items():
        for reader in readers:
            # Compose puts its own network before the host's trusted proxies.
            given = (found.get(reader) or found[f"{reader}-2"]).get(f"WORDRACE_{name}", "")
            assert given == value or given.endswith(f"/28,{value}"), f"{name} in {reader}"


def test_catches_a_stripe_setting_that_never_reaches_the_pods(tmp_path):
    add_settings(with_passwords(tmp_path), checks.STRIPE)
    file = tmp_path / "deploy/kubernetes/gateway.yaml"
    entries = re.findall(r" +- name: WORDRACE_STRIPE.*\n.*\n.*\n", file.read_text())
    with changed(file, entries[-1]), pytest.raises(AssertionError, match="Stripe in gateway"):
        checks.stripe_reaches_only_the_gateways(kubernetes_environments(tmp_path))


def test_kubernetes_keeps_the_passwords_in_its_secret_alone(checkout):
    objects = kubernetes_objects(checkout / "deploy").values()
    (secret,) = (item for item in objects if item["kind"] == "Secret")
    assert data_of(secret)["POSTGRES_PASSWORD"] not in json.dumps(list(objects))


def test_the_logs_limit_leaves_room_on_a_nats_nodes_volume(checkout):
    nats = kubernetes_objects(checkout / "deploy")["StatefulSet", "nats"]
    (claim,) = nats["spec"]["volumeClaimTemplates"]
    limit = load_settings(kubernetes_environments(checkout)["game-1"]).log_max_bytes
    assert 0 < limit <= 0.75 * bytes_in(claim["spec"]["resources"]["requests"]["storage"])


def test_nats_accepts_each_nodes_settings_and_none_without_a_password(environments, checkout):
    check = (find_nats(), "-t", "--config", checkout / "deploy/nats/cluster.conf")
    for node in ("nats-1", "nats-2", "nats-3"):
        output(run(*check, env=environments[node]))
    lacking = {k: v for k, v in environments["nats-1"].items() if k != "NATS_GAME_PASSWORD"}
    assert "NATS_GAME_PASSWORD" in run(*check, env=lacking).stderr


def test_the_hosting_page_names_every_setting():
    page = (CHECKOUT / "docs" / "hosting.md").read_text()
    assert {variable for variable in VARIABLES if f"`{variable}`" not in page} == set()
