"""The gateway, the leaderboard service and the host's commands, on a URL that is right or wrong."""

import json
import subprocess
import sys

import httpx
import pytest

from tests.gateway.clients import Client, until
from tests.gateway.host import run_admin
from tests.hosting.racing import race_on_sockets
from tests.postgres.servers import changed, new_database, new_user, running_pgbouncer
from tests.support.environment import clean_environment
from tests.support.stack import wait_until
from wordrace.local.blocking import blocking
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.postgres.connecting import connect
from wordrace_shared.runtime.process import EXIT_BAD_SETTINGS

VARIABLE = "WORDRACE_DATABASE_URL"
SERVICES = ("gateway", "leaderboard")


@pytest.fixture
def bare(new_stack):
    """NATS, a game service and an empty database."""
    return new_stack(gateways=0, leaderboards=0)


def command(stack, url, *words):
    """Its exit status, and all that it printed."""
    env = clean_environment() | stack.env | {VARIABLE: url}
    program = [sys.executable, "-c", "from wordrace.cli import main; main()", *map(str, words)]
    done = subprocess.run(program, env=env, capture_output=True, text=True, check=False)
    return done.returncode, done.stdout + done.stderr


def readiness(child):
    try:
        response = httpx.get(f"http://127.0.0.1:{child.port}/readyz", timeout=30, trust_env=False)
    except httpx.ConnectError:
        return None, {}
    return response.status_code, response.json()


def wait_for_problems(gateway, *codes):
    """The status of /readyz, once the game service is heard and these are its problems."""

    def status():
        found, body = readiness(gateway)
        ours = [code for code in body.get("problems", []) if code != "disk_low"]
        return body.get("game") and ours == [*codes] and found

    return wait_until(status)


async def execute(url, statement):
    db = await connect(url, {"jit": "off"}, timeout_s=60)
    try:
        await db.execute(statement)
    finally:
        db.terminate()


def run_until_it_stops(child):
    """A gateway takes a slow first answer for an outage and carries on, so it gets more tries."""
    for _ in range(5):
        outages = child.log.count("didn't answer in time")
        child.start()
        wait_until(
            lambda n=outages: not child.running or child.log.count("didn't answer in time") > n
        )
        if not child.running:
            return
        child.stop()


def test_both_services_stop_with_the_cause_of_a_lasting_mistake(bare, shared_postgres, tmp_path):
    url = f"{bare.database_url}?connect_timeout=60"
    causes = {
        f"{url}&sslmode=require": "asks for TLS",
        f"{url}&sslmode=verify-full": "needs a root certificate",
        f"{url}&channel_binding=require": "Take channel_binding out",
        f"{new_user(shared_postgres, url)}?connect_timeout=60": "GRANT CREATE",
    }
    for child in [bare.add(name, {VARIABLE: "none", "HOME": str(tmp_path)}) for name in SERVICES]:
        wait_until(lambda child=child: not child.running)
        for child.env[VARIABLE], cause in causes.items():
            run_until_it_stops(child)
            assert child.exit_code == EXIT_BAD_SETTINGS
            assert cause in child.log.splitlines()[-1]
        assert shared_postgres.password not in child.log
        assert "Traceback" not in child.log


def test_a_gateway_is_not_ready_while_its_migrations_fail(bare, shared_postgres):
    name = bare.database_url.rpartition("/")[2]
    shared_postgres.run(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    gateway = bare.add("gateway")
    assert wait_for_problems(gateway, "migrations_failed") == 503
    assert not readiness(gateway)[1]["ready"]
    assert "read-only transaction" in gateway.log
    shared_postgres.run(f"ALTER DATABASE {name} RESET ALL")
    gateway.wait_ready()
    assert wait_for_problems(gateway) == 200


@pytest.mark.long
def test_an_outage_is_waited_out_and_a_mistake_after_it_is_named(new_stack):
    stack = new_stack(gateways=0, leaderboards=0, own_postgres=True)
    blocking(execute(stack.database_url, "CREATE SCHEMA gateway; CREATE TABLE gateway.players ()"))
    stack.postgres.stop()
    gateway, leaderboard = (stack.add(name) for name in SERVICES)
    assert wait_for_problems(gateway, "database_away") == 200
    wait_until(lambda: all("nothing is listening" in each.log for each in (gateway, leaderboard)))
    with pytest.raises(Refusal, match=r"Nothing was changed.*nothing is listening"):
        blocking(run_admin(stack, "pro", "anybody"))

    stack.postgres.start()
    leaderboard.wait_ready()
    assert wait_for_problems(gateway, "migrations_failed") == 503
    assert "already exists" in gateway.log
    blocking(execute(stack.database_url, "DROP TABLE gateway.players"))
    assert wait_for_problems(gateway) == 200


@pytest.mark.long
async def test_a_gateway_at_work_names_a_new_mistake_and_stays_ready(bare, shared_postgres):
    url = new_user(shared_postgres, bare.database_url)
    user, name = url.split(":")[1].lstrip("/"), url.rpartition("/")[2]
    shared_postgres.run(f"GRANT CREATE ON DATABASE {name} TO {user}")
    gateway = bare.add("gateway", {VARIABLE: url})
    gateway.wait_ready()
    hang_up = (
        f"SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity WHERE usename='{user}'"
    )
    for change, code in (
        ("PASSWORD 'rotated'", "database_refused"),
        ("SET default_transaction_read_only = on", "database_read_only"),
    ):
        shared_postgres.run(f"ALTER ROLE {user} {change}")
        shared_postgres.run(hang_up)
        assert wait_for_problems(gateway, code) == 200
        refusal = await Client(bare.url).request("POST", "players", {})
        assert refusal.status_code == 503
        assert user not in refusal.text
        shared_postgres.run(f"ALTER ROLE {user} PASSWORD '{shared_postgres.password}'")
    assert "password authentication failed" in gateway.log
    assert shared_postgres.password not in gateway.log


@pytest.mark.long
def test_a_gateway_waits_for_a_server_behind_pgbouncer(new_stack):
    stack = new_stack(gateways=0, leaderboards=0, own_postgres=True)
    with running_pgbouncer(stack.database_url, "transaction", server_login_retry=1) as pooler:
        gateway = stack.add("gateway", {VARIABLE: changed(stack.database_url, port=pooler.port)})
        gateway.wait_ready()
        stack.postgres.stop()
        assert wait_for_problems(gateway, "database_away") == 200
        gateway.kill()
        gateway.start()
        assert wait_for_problems(gateway, "database_away") == 200
        stack.postgres.start()
        assert wait_for_problems(gateway) == 200
        assert blocking(Client(stack.url).register("Ada")).name == "Ada"


@pytest.mark.long
def test_each_command_names_the_cause(bare, shared_postgres, tmp_path):
    backup = tmp_path / "backup"
    assert command(bare, bare.database_url, "backup", backup)[0] == 0
    for words in (
        ["backup", backup],
        ["restore", backup],
        ["rebuild"],
        ["admin", "pro", "anybody"],
        ["check"],
        ["status"],
    ):
        status, said = command(bare, f"{bare.database_url}?sslmode=require", *words)
        assert status == 1
        assert "asks for TLS" in said, words
        assert shared_postgres.password not in said
    status, said = command(bare, new_user(shared_postgres, bare.database_url), "rebuild")
    assert (status, "permission denied" in said, "isn't answering" in said) == (1, True, False)


async def matches_of(url, name):
    async def listed():
        return (await player.get(f"players/{player.id}/matches"))["matches"]

    player = await Client(url).register(name)
    match_id = await player.endless()
    async with player.watch(match_id) as watcher:
        await watcher.drop()
        await watcher.move({"n": 1, "type": "resign"})
    return player, await until(listed)


@pytest.mark.long
@pytest.mark.parametrize("pool_mode", ["session", "transaction"])
def test_everything_works_through_pgbouncer(new_stack, bare, shared_postgres, tmp_path, pool_mode):
    with running_pgbouncer(bare.database_url, pool_mode) as pooler:
        url = f"{changed(bare.database_url, port=pooler.port)}?connect_timeout=10"
        for name in SERVICES:
            bare.add(name, {VARIABLE: url})
        bare.wait_ready()
        player, played = blocking(matches_of(bare.url, "Ada"))
        assert race_on_sockets(bare.url, bare.skip_countdown) == "finished"
        club = blocking(player.post("clubs", {"name": "Pooled"}))

        backup = tmp_path / "backup"
        backups = (["backup", backup], ["backup", f"{tmp_path}/set/"])
        for words in (["admin", "pro", "Ada"], ["rebuild"], *backups, ["check"]):
            status, said = command(bare, url, *words)
            assert status == 0, said
        found = json.loads(command(bare, url, "status", "--json")[1])
        assert found["players"] == 3
        assert not {"tables_unreadable", "not_compared"} & {p["code"] for p in found["problems"]}
        assert found["projection_lag"], found["problems"]
        assert blocking(player.get(f"players/{player.id}/matches"))["matches"] == played

        target = new_stack(games=0, gateways=0, leaderboards=0)
        url = changed(new_database(shared_postgres), port=pooler.port)
        status, said = command(target, url, "restore", backup)
        assert status == 0, said
        for name in ("game", *SERVICES):
            target.add(name, {VARIABLE: url})
        target.wait_ready()
        player = player.at(target.url)
        assert blocking(player.get("me"))["pro"]
        assert blocking(player.get(f"players/{player.id}/matches"))["matches"] == played
        assert blocking(player.get(f"clubs/{club['id']}"))["name"] == "Pooled"
