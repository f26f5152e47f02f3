"""The shipped Caddy and nginx files, with the real programs in front of a real gateway."""

import asyncio
import http.client
import itertools
import json
import re
import secrets
import ssl
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
from websockets.asyncio.client import connect

from tests.hosting.proxies import PROXIES, logged, make_certificate, proxying, shipped_settings
from tests.hosting.racing import race_on_sockets
from tests.launcher.serving import Race
from tests.support.stack import Stack, wait_until
from wordrace.local.ports import reserve_port
from wordrace_gateway.limits import MAX_BODY_BYTES, SIGN_INS

PATH = "/wordrace"
QUICK = (("caddy", ""), ("nginx", PATH))
METRICS_SPELLINGS = (
    *("/metrics", "/metrics/", "//metrics", "/metrics//", "/metrics?x=1", "/metrics#x"),
    *("/%6detrics", "/%6D%65%74%72%69%63%73", "/%2fmetrics", "/metrics%2F", "/%256detrics"),
    *("/metrics%20", "/metrics%09", "/metrics%0a", "/metrics/%20", "/metrics%c2%a0", "/%20metrics"),
    *("/./metrics", "/x/../metrics", "/metrics/.", "/metrics/x/..", "/metrics;x", "/METRICS"),
    *(f"{PATH}/metrics", f"/..{PATH}/metrics", "/../metrics"),
)

_addresses = (f"127.0.1.{number}" for number in itertools.count(1))


@dataclass
class Site:
    proxy: str
    path: str
    ports: dict
    folder: Path
    trust: ssl.SSLContext

    @property
    def origin(self):
        return f"https://localhost:{self.ports['https']}"

    @property
    def url(self):
        return self.origin + self.path

    def client(self, address="127.0.0.1"):
        transport = httpx.HTTPTransport(verify=self.trust, local_address=address)
        return httpx.Client(base_url=self.url, transport=transport, timeout=60)


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificates")
    make_certificate(folder)
    return folder


@pytest.fixture(scope="module")
def own_stack(shared_postgres):
    with Stack(postgres=shared_postgres, env={"WORDRACE_RATE_LIMITS": None}) as running:
        yield running


@pytest.fixture(scope="module")
def open_site(tmp_path_factory, certificates):
    trust = ssl.create_default_context(cafile=certificates / "fullchain.pem")

    @contextmanager
    def opened(proxy, path, start_gateway):
        with ExitStack() as held:
            ports = {name: reserve_port(held) for name in ("http", "https", "gateway")}
            site = Site(proxy, path, ports, tmp_path_factory.mktemp(proxy), trust)
            if start_gateway:
                gateway = start_gateway(site.url)
                held.callback(gateway.kill)
                gateway.wait_ready()
                ports["gateway"] = gateway.port
            with proxying(proxy, site.folder, certificates, ports, bool(path)):
                yield site

    return opened


SITES = [
    pytest.param(
        (proxy, path),
        id=f"{proxy}-{'path' if path else 'root'}",
        marks=() if (proxy, path) in QUICK else pytest.mark.long,
    )
    for proxy in PROXIES
    for path in ("", PATH)
]


@pytest.fixture(scope="module", params=SITES)
def site(request, open_site, own_stack):
    def start_gateway(url):
        trusted = {"WORDRACE_TRUSTED_PROXIES": shipped_settings()["WORDRACE_TRUSTED_PROXIES"]}
        return own_stack.add("gateway", trusted | {"WORDRACE_PUBLIC_URL": url})

    with open_site(*request.param, start_gateway) as opened:
        yield opened


def new_name():
    return f"Racer{secrets.randbelow(10**8)}"


def test_a_race_is_played_over_http(site, own_stack):
    race = Race(site.url, (new_name(), new_name()), own_stack)
    race.drop(3)
    for seat in (0, 1):
        match = race.move(seat, type="resign")
    assert match["status"] == "finished"


def test_a_race_is_played_over_websockets(site, own_stack, certificates, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificates / "fullchain.pem"))
    assert race_on_sockets(site.url, own_stack.skip_countdown) == "finished"


def test_the_page_and_all_that_it_loads_are_served(site):
    with site.client() as browser:
        page = browser.get(site.url, follow_redirects=True)
        assets = re.findall(r'(?:src|href)="([^"]*\.(?:js|css))"', page.text)
        assert assets
        assert {browser.get(page.url.join(asset)).status_code for asset in assets} == {200}


async def test_a_browsers_cookie_is_secure_and_seats_it_on_a_socket(site):
    headers = {"Origin": site.origin, "X-Forwarded-Proto": "http"}
    with site.client() as browser:
        signed_up = browser.post("/api/v1/players", json={"name": new_name()}, headers=headers)
        assert "secure" in signed_up.headers["set-cookie"].lower()
        asked = {"game": "unsaid", "mode": "challenge", "level": "easy"}
        match = browser.post("/api/v1/matches", json=asked, headers=headers).json()
    address = f"wss{site.url.removeprefix('https')}/api/v1/matches/{match['id']}/ws"
    headers["Cookie"] = signed_up.headers["set-cookie"].partition(";")[0]
    # The threaded client shares a TLS socket between two threads, and can lose its request.
    async with connect(address, ssl=site.trust, additional_headers=headers, proxy=None) as socket:
        assert json.loads(await asyncio.wait_for(socket.recv(), 60))["match"]["you"] == 0


def is_limited(browser, posing_as):
    names = ("X-Forwarded-For", "X-Real-IP")
    headers = dict.fromkeys(names, posing_as) | {"Forwarded": f"for={posing_as}"}
    reply = browser.post("/api/v1/sign-in", json={"code": "wrong"}, headers=headers)
    return reply.json()["code"] == "rate_limited"


def test_limits_count_each_players_own_address_and_never_a_forged_one(site):
    guesser, neighbour = next(_addresses), next(_addresses)
    with site.client(guesser) as browser:
        forged = (f"2001:db8:{number:x}::1" for number in range(2 * SIGN_INS.burst))
        assert any(is_limited(browser, address) for address in forged)
    with site.client(neighbour) as browser:
        assert not any(is_limited(browser, guesser) for _ in range(20))


def shows_metrics(connection, target):
    """http.client sends the target as it is spelt, where httpx would tidy it."""
    with closing(connection):
        connection.request("GET", target)
        return b"wordrace_gateway_sockets" in connection.getresponse().read()


def test_metrics_are_hidden_however_the_path_is_spelt(site):
    starts = {"", site.path, f"/{site.path}", f"{site.path}/..", f"{site.origin}{site.path}"}
    targets = [start + spelling for start in starts for spelling in METRICS_SPELLINGS]
    direct = http.client.HTTPConnection("127.0.0.1", site.ports["gateway"])
    proxied = http.client.HTTPSConnection("localhost", site.ports["https"], context=site.trust)
    assert sum(shows_metrics(direct, target) for target in targets) > 5
    assert [target for target in targets if shows_metrics(proxied, target)] == []


def test_a_body_that_is_too_large_is_refused(site):
    with site.client() as browser:
        slightly = browser.post("/api/v1/players", json={"name": "x" * MAX_BODY_BYTES})
        assert (slightly.status_code, slightly.json()["code"]) == (413, "too_large")
        assert browser.post("/api/v1/players", json={"name": "x" * 140_000}).status_code == 413


def visit_a_private_screen(site):
    """Returns the statuses. The last request is for /rules, which has no secret."""
    screen = "/c/K7QMXD/screen?key=SECRETSCREENKEY2"
    paths = (screen, "/api/v1/club-codes/K7QMXD/qr.svg", "/api/v1/clubs/x/ws?key=SECRETSCREENKEY2")
    with site.client() as browser:
        headers = {"Referer": site.url + screen}
        return {browser.get(path, headers=headers).status_code for path in (*paths, "/rules")}


@pytest.mark.parametrize("path", ["", PATH])
@pytest.mark.parametrize("proxy", PROXIES)
def test_requests_that_fail_are_logged_with_no_club_code_or_screen_key(open_site, proxy, path):
    with open_site(proxy, path, start_gateway=None) as site:
        assert visit_a_private_screen(site) == {502}
        wait_until(lambda: f"{path}/rules" in logged(site.folder))
    assert f"{path}/c/" in logged(site.folder)
    assert not re.search("K7QMXD|SECRETSCREENKEY", logged(site.folder))


@pytest.mark.parametrize("path", ["", PATH])
def test_nginx_sends_plain_http_to_https_and_logs_no_key(open_site, path):
    with open_site("nginx", path, start_gateway=None) as site:
        screen = f"{path}/c/K7QMXD/screen?key=SECRETSCREENKEY2"
        reply = httpx.get(f"http://localhost:{site.ports['http']}{screen}", trust_env=False)
        assert reply.headers["location"] == site.origin + screen
        visit_a_private_screen(site)
        wait_until(lambda: f"{path}/rules" in logged(site.folder))
    assert "K7QMXD" not in logged(site.folder)
