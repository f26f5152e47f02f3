"""Follows docs/cluster.md, on Compose and on Kubernetes. It is one file so as to build one image.

The tests of a class share a site on which one race has been played. Each that is named
`test_catches_...` puts a fault into the files, and shows that a check used here then fails.
"""

import re
from types import SimpleNamespace

import pytest

from tests.containers import checks, players
from tests.containers.files import add_settings, changed, copy_checkout, output, run
from tests.containers.host import DOMAIN, hosting, manual
from tests.containers.image import Builder
from tests.containers.players import Home
from tests.support.environment import scratch_folder
from tests.support.programs import find_tool
from wordrace.backup.shelf import backups_in

pytestmark = [pytest.mark.long, pytest.mark.timeout(1200)]

COMPOSE = "docker compose --file deploy/compose.yaml"
KUBECTL = "kubectl --namespace wordrace"


@pytest.fixture(scope="module")
def builder():
    with scratch_folder(in_memory=True) as folder:
        yield Builder(folder)


@pytest.fixture(scope="class")
def host(builder):
    with (
        scratch_folder(in_memory=True) as folder,
        hosting(copy_checkout(folder), builder) as somebody,
    ):
        yield somebody


def start(host, chapter):
    """Adds Stripe's settings to the file as soon as `make-env` has made it."""
    before, make_env, after = re.split(r"(deploy/make-env .*\n)", manual()[chapter, "Start"])
    output(host.types(before + make_env))
    add_settings(host.checkout, checks.STRIPE | {"WORDRACE_BACKUP_KEEP": 2})
    output(host.types(after))


def with_a_race(home):
    played = home.does(players.race, "ada", "grace")
    seen = home.does(players.look_back, played)
    assert seen["match"]["status"] == "finished"
    return SimpleNamespace(home=home, played=played, seen=seen)


def environments(host):
    return {name: container.env for name, container in host.engine.containers.items()}


def plant_older_backups(newest):
    for year in (2001, 2002):
        newest.with_name(re.sub(r"\d{4}(?=-\d\d-\d\dT)", str(year), newest.name)).touch()


def years_kept(folder):
    return [kept.made_at.year for kept in backups_in(folder)]


class TestCompose:
    @pytest.fixture(scope="class")
    @classmethod
    def site(cls, host):
        start(host, "Compose")
        return with_a_race(cls.home(host, "home", 4))

    @pytest.fixture
    def file(self, host, site):
        yield host.checkout / "deploy/compose.yaml"
        output(host.types(f"{COMPOSE} up --detach --wait"))

    @staticmethod
    def home(host, name, family):
        direct = [address for address in host.docker.published(443) if address.version == family]
        assert direct, f"Docker would relay every IPv{family} player from one address."
        root = host.engine.volume("wordrace_certificates") / "caddy/pki/authorities/local/root.crt"
        host.engine.wait(root.exists, "Caddy's certificate")
        return Home(host.engine.machine, name, direct[0], root)

    def test_a_race_is_played_and_pro_is_for_sale(self, host, site):
        assert site.seen["me"]["pro_url"].startswith(checks.STRIPE["WORDRACE_STRIPE_PAYMENT_LINK"])
        checks.stripe_reaches_only_the_gateways(environments(host))
        checks.services_are_confined_but_have_a_temporary_folder(host)
        checks.metrics_are_hidden(site.home)

    def test_ipv6_players_on_two_networks_have_a_limit_each(self, host, site):
        checks.each_network_has_its_own_limit(self.home(host, "a", 6), self.home(host, "b", 6))

    @staticmethod
    def restart_the_daily_backup(host):
        """Returns once it has done what was due, and gone to sleep."""
        host.engine.stop(["backup"], lambda container: container.stop(60))
        output(host.types(f"{COMPOSE} up --detach backup"))
        host.engine.wait(lambda: "sleep" in host.engine.containers["backup"].programs, "its sleep")

    def test_one_backup_is_made_each_day_and_the_oldest_goes(self, host, site):
        folder = host.checkout / "deploy/backups"
        first = host.engine.wait(lambda: backups_in(folder), "the first backup")[0]
        self.restart_the_daily_backup(host)
        days = [kept.made_at.date() for kept in backups_in(folder)]
        assert first.path.exists() and len(set(days)) == len(days)

        for kept in backups_in(folder):
            kept.path.unlink()
        plant_older_backups(first.path)
        self.restart_the_daily_backup(host)
        assert years_kept(folder)[1:] == [2002]

    @pytest.mark.parametrize(("keep", "made"), [(7, 1), (0, 0)])
    def test_daily_backups_can_be_moved_or_turned_off(self, host, file, tmp_path, keep, made):
        with changed(file.with_name(".env")):
            chosen = {"WORDRACE_BACKUP_DIR": tmp_path, "WORDRACE_BACKUP_KEEP": keep}
            add_settings(host.checkout, chosen)
            self.restart_the_daily_backup(host)
        assert len(backups_in(tmp_path)) == made

    def test_status_and_check_run_in_tools(self, host, site):
        host.follows("Compose", "Commands")
        status = checks.status_finds_all_well(host, f"{COMPOSE} run --rm tools")
        assert status["disk"]["free_bytes"] > 0
        checks.check_has_somewhere_to_sort_a_large_log(host.engine.containers["backup"])

    def test_a_backup_is_refused_where_it_would_vanish(self, host, site):
        for path in ("/tmp/lost.backup", "/lost.backup"):
            assert "Can't write" in host.types(f"{COMPOSE} run --rm tools backup {path}").stderr

    def test_catches_a_missing_temporary_folder(self, host, file):
        with changed(file, '  tmpfs: ["/tmp:size=16m,mode=1777"]\n'):
            output(host.types(f"{COMPOSE} up --detach --wait game-1"))
            with pytest.raises(AssertionError, match="No usable temporary directory"):
                checks.services_are_confined_but_have_a_temporary_folder(host)

    def test_catches_a_backup_that_goes_with_its_container(self, host, file):
        fault = changed(
            file, "  working_dir: /backups\n", "  read_only: true\n", "  cap_drop: [ALL]\n"
        )
        as_root = changed(file.with_name(".env"), "TOOLS_USER=1000:1000\n")
        with fault, as_root, pytest.raises(AssertionError, match="went with the container"):
            checks.a_backup_reaches_the_host(host, "Compose")

    def test_catches_a_command_that_lacks_its_file(self, host, site):
        with pytest.raises(AssertionError, match="no configuration file"):
            host.types(manual()["Compose", "Back up"].replace("--file deploy/compose.yaml", ""))

    def test_catches_a_network_without_ipv6(self, host, file):
        with changed(file, "    enable_ipv6: ${IPV6:-true}\n"):
            output(host.types(f"{COMPOSE} up --detach proxy"))
            with pytest.raises(AssertionError, match="every IPv6 player from one address"):
                self.home(host, "c", 6)

    def test_a_backup_brings_everything_back(self, host, site):
        checks.a_backup_reaches_the_host(host, "Compose")
        host.follows("Compose", "Delete the data")
        assert "Restored" in host.follows("Compose", "Restore")
        assert site.home.does(players.look_back, site.played) == site.seen
        site.home.does(players.race, "edsger", "barbara")

    def test_the_commands_of_an_upgrade_run(self, host, site):
        host.follows("Compose", "Upgrade")
        assert any(host.checkout.glob("deploy/backups/before-upgrade-*.backup"))


class TestKubernetes:
    @pytest.fixture(scope="class")
    @classmethod
    def site(cls, host):
        request = f"req -x509 -newkey rsa:2048 -nodes -subj /CN={DOMAIN}"
        request += f" -addext subjectAltName=DNS:{DOMAIN} -keyout privkey.pem -out fullchain.pem"
        output(run(find_tool("nginx").with_name("openssl"), *request.split(), cwd=host.checkout))
        start(host, "Kubernetes")
        return with_a_race(cls.home(host, "home"))

    @staticmethod
    def home(host, name):
        address = host.cluster.start_ingress_controller("traefik")
        return Home(host.engine.machine, name, address, host.checkout / "fullchain.pem")

    @pytest.fixture
    def folder(self, host, site):
        yield host.checkout / "deploy/kubernetes"
        output(host.types("kubectl apply --kustomize deploy"))

    def test_a_race_is_played_and_pro_is_for_sale(self, host, site):
        assert site.seen["me"]["pro_url"].startswith(checks.STRIPE["WORDRACE_STRIPE_PAYMENT_LINK"])
        checks.stripe_reaches_only_the_gateways(environments(host))
        checks.services_are_confined_but_have_a_temporary_folder(host)
        checks.metrics_are_hidden(site.home)

    def test_players_on_two_networks_have_a_limit_each(self, host, site):
        checks.each_network_has_its_own_limit(self.home(host, "a"), self.home(host, "b"))

    def test_the_daily_job_makes_a_backup_and_the_oldest_goes(self, host, site):
        folder = host.engine.volume("backups")
        assert host.cluster.run_cron_job("backup") == 0
        (first,) = backups_in(folder)
        plant_older_backups(first.path)
        first.path.unlink()
        assert host.cluster.run_cron_job("backup") == 0
        assert years_kept(folder)[1:] == [2002]

    def test_status_and_check_run_in_tools(self, host, site):
        *commands, scale_down = manual()["Kubernetes", "Commands"].splitlines()
        output(host.types("\n".join(commands)))
        status = checks.status_finds_all_well(host, f"{KUBECTL} exec tools-0 -- wordrace")
        assert status["disk"]["log_limit_bytes"] == 14 * 2**30
        checks.check_has_somewhere_to_sort_a_large_log(host.engine.containers["tools-0"])
        output(host.types(scale_down))

    def test_catches_an_ingress_with_no_class(self, host, folder):
        with changed(folder / "ingress.yaml", "  ingressClassName: traefik\n"):
            output(host.types("kubectl apply --kustomize deploy"))
            with pytest.raises(AssertionError, match="No controller takes the Ingress"):
                self.home(host, "home")

    def test_catches_a_secret_that_is_made_before_its_namespace(self, host, builder, site):
        (command,) = re.findall(r".* create secret .*", manual()["Kubernetes", "Start"])
        new = hosting(host.checkout, builder)
        with new as early, pytest.raises(AssertionError, match='"wordrace" not found'):
            early.types(command)

    def test_a_backup_brings_everything_back(self, host, site):
        checks.a_backup_reaches_the_host(host, "Kubernetes")
        host.follows("Kubernetes", "Delete the data")
        (host.engine.volume("backups") / "saved.backup").unlink()
        assert "Restored" in host.follows("Kubernetes", "Restore")
        assert site.home.does(players.look_back, site.played) == site.seen
        site.home.does(players.race, "edsger", "barbara")
        assert "tools-0" not in host.engine.containers
