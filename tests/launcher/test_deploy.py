"""No container engine is needed: the real tools render the files, and we read the result."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.support.programs import find_tool
from tests.support.stack import CHECKOUT
from wordrace.local.programs import find_nats
from wordrace_shared.runtime.settings import Settings, load_settings

SERVICES = ("game", "gateway", "leaderboard")
VARIABLES = {f"WORDRACE_{name.upper()}" for name in Settings.__struct_fields__}


def run(*command, env=None):
    env = {"PATH": os.defpath} | (env or {})
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)


def compose(deploy):
    file = deploy / "compose.yaml"
    return run(find_tool("docker-compose"), "-f", file, "--profile=*", "config", "--format=json")


def kustomize(deploy):
    return run(find_tool("kubectl"), "kustomize", deploy)


def copy_of_deploy(folder):
    return Path(shutil.copytree(CHECKOUT / "deploy", folder / "deploy", ignore=lambda *_: [".env"]))


@pytest.fixture(scope="module")
def deploy(tmp_path_factory):
    copy = copy_of_deploy(tmp_path_factory.mktemp("deploy"))
    assert run(copy / "make-env", "race.example.org").returncode == 0
    return copy


def compose_environments(deploy):
    done = compose(deploy)
    assert done.returncode == 0, done.stderr
    return {name: s["environment"] for name, s in json.loads(done.stdout)["services"].items()}


def kubernetes_environments(deploy):
    """Each pod's variables, filled in the way that the kubelet does it."""
    done = kustomize(deploy)
    assert done.returncode == 0, done.stderr
    objects = list(yaml.safe_load_all(done.stdout))
    data = {item["metadata"]["name"]: item["data"] for item in objects if "data" in item}
    passwords = dict(line.split("=") for line in (deploy / ".env").read_text().split())
    pods = {}
    for item in objects:
        if item["kind"] not in ("Deployment", "StatefulSet"):
            continue
        (container,) = item["spec"]["template"]["spec"]["containers"]
        env = {}
        for source in container.get("envFrom", []):
            env |= data[source["configMapRef"]["name"]]
        for entry in container["env"]:
            if secret := entry.get("valueFrom", {}).get("secretKeyRef"):
                assert secret["key"] in data[secret["name"]]
                env[entry["name"]] = passwords[secret["key"]]
            else:
                value = entry.get("value", "pod-name")
                env[entry["name"]] = re.sub(r"\$\((\w+)\)", lambda m, env=env: env[m[1]], value)
        for number in range(item["spec"].get("replicas", 1)):
            pods[f"{item['metadata']['name']}-{number + 1}"] = env
    return pods


@pytest.fixture(scope="module", params=[compose_environments, kubernetes_environments])
def environments(request, deploy):
    return request.param(deploy)


@pytest.mark.parametrize("render", [compose, kustomize])
def test_nothing_can_be_deployed_until_passwords_are_made(render, tmp_path):
    done = render(copy_of_deploy(tmp_path))
    assert done.returncode != 0
    assert re.search(r"PASSWORD|DOMAIN|\.env", done.stderr)


def test_passwords_are_private_distinct_and_never_overwritten(deploy):
    made = (deploy / ".env").read_text()
    assert len(set(re.findall(r"_PASSWORD=(w[0-9a-f]{48})\n", made))) == 6
    assert (deploy / ".env").stat().st_mode & 0o077 == 0
    assert run(deploy / "make-env", "other.example.org").returncode == 1
    assert (deploy / ".env").read_text() == made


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


def test_nats_accepts_each_nodes_settings_and_none_without_a_password(environments, deploy):
    check = (find_nats(), "-t", "--config", deploy / "nats" / "cluster.conf")
    for node in ("nats-1", "nats-2", "nats-3"):
        done = run(*check, env=environments[node])
        assert done.returncode == 0, done.stderr
    lacking = {k: v for k, v in environments["nats-1"].items() if k != "NATS_GAME_PASSWORD"}
    assert "NATS_GAME_PASSWORD" in run(*check, env=lacking).stderr


def test_the_image_copies_files_that_exist_and_runs_as_an_ordinary_user():
    lines = [line.split() for line in (CHECKOUT / "deploy/Dockerfile").read_text().splitlines()]
    copied = [path for line in lines if line[:1] == ["COPY"] for path in line[1:-1]]
    assert [path for path in copied if not (CHECKOUT / path).exists()] == [
        "--from=build",
        "/opt/wordrace",
    ]
    assert [line for line in lines if line[:1] == ["USER"]] == [["USER", "10001:10001"]]


def test_the_hosting_page_names_every_setting():
    page = (CHECKOUT / "docs" / "hosting.md").read_text()
    assert {variable for variable in VARIABLES if f"`{variable}`" not in page} == set()
