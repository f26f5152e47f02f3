"""`serve --lan`. The networks are real, but are made of namespaces and lead nowhere."""

import io
import itertools
import os
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.hosting.networks import AS_ORDINARY_USER, ip_program, machine
from tests.hosting.screens import DARK_THEME, LIGHT_THEME, scanned
from tests.launcher.serving import COMMAND, assert_refused, wordrace
from tests.support.environment import clean_environment
from wordrace.lan import invitation
from wordrace.local import folders

URL = "http://192.168.1.20:8000"
THEMES = pytest.mark.parametrize("theme", [DARK_THEME, LIGHT_THEME], ids=["dark", "light"])
INVITE = """
from wordrace.lan import invitation, lan_address
print(invitation(f"http://{lan_address()}:8000"))
"""
RACE = """
import sys
from tests.hosting.racing import race_on_sockets
from tests.launcher.serving import answer
print(race_on_sockets(sys.argv[1]))
print(answer("GET", sys.argv[1]).text)
"""


@pytest.fixture
def laptop():
    with machine() as made:
        yield made


@pytest.fixture
def printed(monkeypatch):
    def print_to(url, encoding, *, terminal, term="xterm-256color"):
        output = io.TextIOWrapper(io.BytesIO(), encoding)
        output.isatty = lambda: terminal
        with monkeypatch.context() as patch:
            patch.setenv("TERM", term)
            patch.setattr(sys, "stdout", output)
            print(invitation(url), flush=True)
        return output.buffer.getvalue().decode(encoding)

    return print_to


def invitation_on(laptop):
    done = laptop.run(sys.executable, "-c", INVITE)
    assert done.returncode == 0, done.stderr
    return done.stdout


def address_in(text):
    return re.search(r"open http://(\S+):8000", text)[1]


@THEMES
@pytest.mark.parametrize("encoding", ["utf-8", "ascii", "latin-1", "cp437"])
@pytest.mark.parametrize("url", [URL, "https://games.example.org/a/longer/path/to/wordrace"])
def test_the_code_on_a_terminal_is_dark_on_light_whatever_the_theme(printed, url, encoding, theme):
    assert scanned(printed(url, encoding, terminal=True), theme) == [url]


def test_the_code_fits_a_small_terminal_and_leaves_no_colour_behind(printed):
    rows = [line for line in printed(URL, "utf-8", terminal=True).splitlines() if "▀" in line]
    assert len(rows) <= 17
    assert all(row.count("▀") <= 80 and row.endswith("\x1b[0m") for row in rows)


@THEMES
@pytest.mark.parametrize("output", [{"terminal": False}, {"terminal": True, "term": "dumb"}])
def test_output_with_no_colours_has_no_escapes_and_still_scans(printed, output, theme):
    text = printed(URL, "utf-8", **output)
    assert "\x1b" not in text
    assert scanned(text, theme, negative_too=theme is LIGHT_THEME) == [URL]


def test_a_plain_ascii_file_still_gets_the_address(printed):
    text = printed("http://küche.local:8000", "ascii", terminal=False)
    assert r"http://k\xfcche.local:8000" in text
    assert "firewall" in text
    assert "\x1b" not in text


def test_the_default_route_with_the_lowest_metric_decides_and_the_rest_are_offered(laptop):
    laptop.plug("eno1", "10.1.0.5/24")
    laptop.plug("enp2s0", "10.2.0.5/24")
    laptop.plug("wlan0", "192.168.1.20/24")
    laptop.ip("route add default dev enp2s0 metric 700", "route add default dev wlan0 metric 600")
    text = invitation_on(laptop)
    assert address_in(text) == "192.168.1.20"
    assert "also at 10.2.0.5 (enp2s0), 10.1.0.5 (eno1)." in text
    assert "WORDRACE_PUBLIC_URL=http://10.2.0.5:8000" in text
    assert "allow port 8000 through" in text


@pytest.mark.parametrize("name", ["docker0", "br-0123456789ab", "virbr0", "lxdbr0", "podman0"])
def test_a_bridge_for_containers_is_neither_chosen_nor_offered(laptop, name):
    laptop.plug(name, "172.17.0.1/16")
    laptop.plug("wlan0", "192.168.1.20/24")
    text = invitation_on(laptop)
    assert address_in(text) == "192.168.1.20"
    assert "172.17.0.1" not in text
    assert "also at" not in text


def test_a_bridge_that_is_the_machines_real_network_is_chosen(laptop):
    laptop.plug("br0", "192.168.1.20/24")
    laptop.plug("docker0", "172.17.0.1/16")
    text = invitation_on(laptop)
    assert address_in(text) == "192.168.1.20"
    assert "may not reach" not in text


def test_a_vpn_that_has_taken_the_default_route_is_only_offered(laptop):
    laptop.plug("tap0", "10.8.0.2/24")
    laptop.plug("wlan0", "192.168.1.20/24")
    laptop.ip("route add default dev tap0", "route add default dev wlan0 metric 600")
    text = invitation_on(laptop)
    assert address_in(text) == "192.168.1.20"
    assert "also at 10.8.0.2 (tap0)." in text


def test_a_tunnel_of_any_name_is_known_by_having_no_broadcast(laptop):
    laptop.plug("wlan0", "192.168.1.20/24")
    hold_a_tunnel = """
import fcntl, struct, subprocess
TUNSETIFF, IFF_TUN = 0x400454CA, 1
tunnel = open("/dev/net/tun", "wb")
fcntl.ioctl(tunnel, TUNSETIFF, struct.pack("16sH22x", b"office", IFF_TUN))
setup = "address add 10.8.0.2/24 dev office\\nlink set dev office up\\nroute add default dev office"
subprocess.run([IP, "-batch", "-"], input=setup, text=True, check=True)
"""
    done = laptop.run(sys.executable, "-c", f"IP = {ip_program()!r}{hold_a_tunnel}{INVITE}")
    assert done.returncode == 0, done.stderr
    assert address_in(done.stdout) == "192.168.1.20"
    assert "also at 10.8.0.2 (office)." in done.stdout


def test_an_interface_with_no_link_is_passed_over_despite_its_route(laptop):
    laptop.plug("eth0", "10.1.0.5/24", link=False)
    laptop.plug("wlan0", "192.168.1.20/24")
    laptop.ip("route add default dev eth0")
    text = invitation_on(laptop)
    assert address_in(text) == "192.168.1.20"
    assert "10.1.0.5" not in text


def test_a_self_assigned_address_comes_after_one_from_the_router(laptop):
    laptop.plug("eth0", "169.254.7.7/16")
    laptop.ip("address add 192.168.1.20/24 dev eth0 label eth0:1")
    assert address_in(invitation_on(laptop)) == "192.168.1.20"


def test_with_only_a_bridge_for_containers_the_invitation_warns(laptop):
    laptop.plug("docker0", "172.17.0.1/16")
    assert "is on docker0, which looks like" in invitation_on(laptop)


def test_with_no_network_serve_says_so_and_makes_nothing(laptop, scratch):
    laptop.plug("eth0", "10.1.0.5/24", link=False)
    done = wordrace("serve", "--lan", "--data", scratch / "data", command=(*laptop.enter, *COMMAND))
    assert_refused(done, "no IPv4 address", "Wi-Fi")
    assert not (scratch / "data").exists()


@contextmanager
def serving_on_a_terminal(laptop, data):
    """Gives all that `serve --lan` has shown, once it has shown the invitation."""
    screen, terminal = os.openpty()
    command = [*laptop.enter, *AS_ORDINARY_USER, *COMMAND, "serve", "--lan", "--data", data]
    env = {"WORDRACE_CACHE": str(folders.cache()), "WORDRACE_PARTITIONS": "2"}
    env |= {"PYTHONIOENCODING": "utf-8", "TERM": "xterm-256color"}
    with (
        open(screen, encoding="utf-8") as lines,
        subprocess.Popen(command, env=clean_environment() | env, stdout=terminal) as serve,
    ):
        os.close(terminal)
        try:
            yield "".join(itertools.takewhile(lambda line: "firewall" not in line, lines))
        finally:
            serve.terminate()


@pytest.mark.long
def test_a_phone_that_scans_the_code_plays_a_race(laptop, scratch):
    with machine(beside=laptop) as phone:
        laptop.plug("wlan0", "192.168.1.20/24", into=phone)
        phone.ip("address add 192.168.1.77/24 dev wlan0")
        with serving_on_a_terminal(laptop, scratch / "data") as shown:
            assert f"open {URL}" in shown
            assert scanned(shown, LIGHT_THEME) == scanned(shown, DARK_THEME) == [URL]

            done = phone.run(sys.executable, "-c", RACE, URL)
            assert done.returncode == 0, done.stderr
            assert done.stdout.startswith("finished")
            assert f'content="{URL}/' in done.stdout
