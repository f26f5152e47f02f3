"""Follows docs/server.md on a fresh Debian, by running the page's own blocks of commands.

    sudo .venv/bin/python -m tests.hosting.fresh_debian [SUITE]

It takes too long for CI, so run it after a change to that page or to deploy/server. The first boot
fetches packages, and takes this machine's loopback ports 8000 to 8002. The proxies run in the
second, which has no network, so their certificates are made on the spot.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

from tests.hosting.guest import booted, bootstrap, hand_over
from tests.support.environment import CHECKOUT, scratch_folder
from tests.support.stack import wait_until

# Caddy signs for a name under .localhost by itself, and asks no authority.
NAME = "play.localhost"
DIRECT = "http://127.0.0.1:8000"
PROMETHEUS = "http://127.0.0.1:9090/api/v1"
CADDYS_ROOT = "/var/lib/caddy/.local/share/caddy/pki/authorities/local/root.crt"
CERTIFICATES = f"/etc/letsencrypt/live/{NAME}"
BACKUPS = "/var/backups/wordrace"
AN_ADMINISTRATOR = f"""
echo "127.0.0.1 localhost {NAME} $(uname -n)" >/etc/hosts
useradd --create-home --home-dir /home/host host
chmod 700 /home/host
echo "host ALL=(ALL) NOPASSWD: ALL" >/etc/sudoers.d/host
chown -R host: /srv/origin
"""
IN_PLACE_OF_CERTBOT = (
    f"sudo mkdir -p {CERTIFICATES}; sudo openssl req -x509 -newkey rsa:2048 -nodes -subj /CN={NAME}"
    f" -addext subjectAltName=DNS:{NAME} -out {CERTIFICATES}/fullchain.pem"
    f" -keyout {CERTIFICATES}/privkey.pem"
)
GIT = "git -c user.name=Host -c user.email=host@example.org"
SERVE = "services/launcher/wordrace/serve.py"
MIGRATION = "services/gateway/wordrace_gateway/migrations/9000_later.sql"


def commands(heading, which=0):
    page = (CHECKOUT / "docs/server.md").read_text()
    section = re.search(rf"^#+ {heading}\n(.*?)(?=^#|\Z)", page, re.S | re.M)[1]
    block = re.findall(r"```sh\n(.*?)```", section, re.S)[which]
    return block.replace("NAME=play.example.org", f"NAME={NAME}")


def typed(script, folder="wordrace"):
    """As an administrator would type it, in their clone."""
    script = f"NAME={NAME}\ncd ~/{folder}\n{script}"
    return f"runuser -u host -- env HOME=/home/host sh -euc {shlex.quote(script)}"


@contextmanager
def step(what):
    began = time.monotonic()
    yield
    print(f"{time.monotonic() - began:5.0f} s  {what}", flush=True)


def publish_checkout(origin):
    """With whatever isn't committed yet."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=CHECKOUT, text=True).split("\0"):
        if (CHECKOUT / name).is_file():
            (origin / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, origin / name)
    for command in ("init", "add --all", "commit --message First"):
        subprocess.run(f"{GIT} {command}".split(), cwd=origin, check=True, capture_output=True)
    hand_over(origin)


def release(guest, change):
    guest.run(typed(f"cd /srv/origin\n{change}\ngit add --all\n{GIT} commit --message Next"))


def race(guest, url=DIRECT, trusting=""):
    trust = f"SSL_CERT_FILE={trusting}" if trusting else ""
    script = "/opt/wordrace/current/bin/python /srv/origin/tests/hosting/racing.py"
    assert guest.run(f"{trust} {script} {url}") == "finished\n"


def players(guest):
    """`status` fails unless all is well."""
    return json.loads(guest.run(typed("sudo wordrace status --json")))["players"]


def shown(guest, name):
    return guest.run(f"systemctl show --value --property {name} wordrace").strip()


def backups(guest):
    """Oldest first. A name starts with its set's id, so names don't sort by time."""
    listing = f"find {BACKUPS} -name 'wordrace-*.backup' -printf '%T@ %p\\n' | sort -n"
    return guest.run(listing).split()[1::2]


def restore(guest, file):
    guest.run(typed(f"FILE={file}\n{commands('Restoring')}"))


def install(guest):
    guest.run(AN_ADMINISTRATOR)
    with step("Install"):
        guest.run(typed(commands("Install").replace("REPOSITORY", "/srv/origin"), folder=""))
    race(guest)
    assert players(guest) == 2
    wait_until(lambda: backups(guest))


def die_and_come_back(guest):
    with step("Come back after SIGKILL"):
        guest.run(f"kill -KILL {shown(guest, 'MainPID')}")
        wait_until(lambda: shown(guest, "NRestarts") == "1")
        wait_until(lambda: shown(guest, "ActiveState") == "active", 180)
    assert players(guest) == 2


def lose_the_players_and_restore(guest):
    guest.run(typed(commands("Backups")))
    guest.run("systemctl stop wordrace")
    assert shown(guest, "Result") == "success"
    guest.run("rm -r /var/lib/wordrace/postgres")
    assert guest.attempt("systemctl start wordrace").returncode
    wait_until(lambda: "PostgreSQL's data is gone" in guest.run("journalctl -u wordrace"))
    with step("Restoring"):
        restore(guest, backups(guest)[-1])
    assert players(guest) == 2


def fail_to_build(guest):
    state = "ls /opt/wordrace/releases; readlink /opt/wordrace/current"
    before = guest.run(state), shown(guest, "MainPID")
    release(guest, "echo 'not a requirement' >>requirements/run.txt")
    with step("Upgrading, to a release that can't be built"):
        assert guest.attempt(typed(commands("Upgrading"))).returncode
    assert (guest.run(state), shown(guest, "MainPID")) == before


def fail_to_start(guest):
    release(guest, f"git checkout HEAD~ requirements/run.txt\necho 'raise OSError' >>{SERVE}")
    with step("Upgrading, to a release that can't start"):
        done = guest.attempt(typed(commands("Upgrading")))
    assert done.returncode
    assert "but it didn't start" in done.stdout


def upgrade_and_go_back(guest):
    """The way back leads past the release that couldn't start."""
    mend = f"git checkout HEAD~ {SERVE}"
    release(guest, f"{mend}\necho 'CREATE TABLE later (id int);' >{MIGRATION}")
    with step("Upgrading, with a migration"):
        guest.run(typed(commands("Upgrading")))
    race(guest)
    assert players(guest) == 4
    (before_upgrade,) = [file for file in backups(guest) if "before-upgrade" in file]
    with step("Going back"):
        guest.run(typed(commands("Going back")))
        assert guest.attempt("systemctl start wordrace").returncode
        restore(guest, before_upgrade)
    assert players(guest) == 2


def fetch_the_servers_again(guest):
    with step("Upgrading the two servers"):
        guest.run(typed(commands("Upgrading", 1)))
    assert players(guest) == 2


def accept_a_loss(guest):
    guest.run("systemctl stop wordrace; rm -r /var/lib/wordrace/postgres")
    by_hand = """
        sudo wordrace serve --accept-loss >~/said 2>&1 &
        until grep --quiet "is running" ~/said; do test -e /proc/$!; sleep 1; done
        sudo setsid sh -c "kill $!"
        wait $!
    """
    with step("Go on without the players"):
        guest.run(typed(by_hand))
        guest.run("systemctl start wordrace")
    assert json.loads(guest.attempt("wordrace status --json").stdout)["players"] == 0


def add_package(guest, heading):
    """Only the block's first line, which is apt's, gets a network."""
    fetching, _, rest = commands(heading).partition("\n")
    guest.run(typed(fetching), online=True)
    guest.run(typed(re.sub("sudo certbot .*", IN_PLACE_OF_CERTBOT, rest)))


def add_prometheus(guest):
    def ask(query):
        done = guest.attempt(f"curl -sf {PROMETHEUS}/query --data-urlencode 'query={query}'")
        return [] if done.returncode else json.loads(done.stdout)["data"]["result"]

    with step("Alerts"):
        add_package(guest, "Alerts")
        wait_until(lambda: len(ask('up{job=~"wordrace.*"} == 1')) == 3)
    assert guest.attempt("curl -s 127.0.0.2:9090").returncode
    guest.run("systemctl stop wordrace")
    wait_until(lambda: len(ask('ALERTS{alertname="WordraceServiceDown"}')) == 3)


def add_proxy(guest, heading, certificate):
    with step(heading):
        add_package(guest, heading)
        ask = f"curl --silent --cacert {certificate} https://{NAME}"
        wait_until(lambda: guest.attempt(f"{ask}/readyz --fail").returncode == 0)
    race(guest, f"https://{NAME}", certificate)
    assert guest.run(f"{ask}/metrics -o /dev/null -w '%{{http_code}}'") == "404"
    guest.run(f"systemctl disable --now {heading.lower()}")


@contextmanager
def showing_the_log_on_failure(guest):
    try:
        yield
    except AssertionError:
        print(guest.attempt("journalctl -u wordrace -u caddy -u nginx -n 30 --no-pager").stdout)
        raise


def follow_the_page(root):
    publish_checkout(root / "srv/origin")
    with booted(root, offline=False) as guest, showing_the_log_on_failure(guest):
        install(guest)
        die_and_come_back(guest)
        lose_the_players_and_restore(guest)
        fail_to_build(guest)
        fail_to_start(guest)
        upgrade_and_go_back(guest)
        fetch_the_servers_again(guest)
    with booted(root, offline=True) as guest, showing_the_log_on_failure(guest):
        assert players(guest) == 2
        add_proxy(guest, "Caddy", CADDYS_ROOT)
        add_proxy(guest, "nginx", f"{CERTIFICATES}/fullchain.pem")
        assert players(guest) == 6
        add_prometheus(guest)
        accept_a_loss(guest)


def main(suite="trixie"):
    with scratch_folder() as folder:
        with step(f"Make a Debian {suite}"):
            bootstrap(suite, folder / "debian")
        follow_the_page(folder / "debian")
    print("Every step worked.")


if __name__ == "__main__":
    main(*sys.argv[1:])
