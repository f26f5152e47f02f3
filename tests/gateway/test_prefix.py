"""A gateway whose WORDRACE_PUBLIC_URL has a path."""

import io
import re
from datetime import timedelta

import icalendar
import pytest
import segno

from tests.gateway.clients import Client
from tests.support.stack import Stack, wait_until
from wordrace_gateway.clubs.codes import code_in
from wordrace_gateway.http.prefix import without_prefix

PREFIX = "/games/wordrace"
SITE = f"https://example.org{PREFIX}"
PATHS = [
    *("/", "/m/abcdefghjk", "/m/abcdefghjk/replay", "/c/ABC234", "/c/ABC234/screen"),
    *("/c/ABC234/overlay", "/t/abcdefghjk", "/p/abcdefghjk", "/daily/unsaid", "/games", "/me"),
    *("/api/v1/me", "/api/v1/matches/abcdefghjk/ws", "/assets/0123456789ab/js/main.js"),
    *("/worker.js", "/schema/openapi.json", "/healthz", "/readyz"),
]


@pytest.fixture(scope="module")
def mounted(shared_postgres):
    env = {"WORDRACE_PUBLIC_URL": f"HTTPS://Example.org:443{PREFIX}/"}
    with Stack(postgres=shared_postgres, leaderboards=0, env=env) as running:
        yield running


@pytest.fixture(params=["", PREFIX], ids=["stripped", "passed-on"])
def guest(request, mounted):
    return Client(mounted.url + request.param)


async def calendar_event(stack, host, headers=None):
    club = await host.post("clubs", {"name": "Quiz night"})
    plan = {"rounds": [{"game": "unsaid"}], "starts_at": f"{stack.now() + timedelta(2):%FT%TZ}"}
    made = await host.post(f"clubs/{club['id']}/tournaments", plan)
    file = await host.request("GET", f"tournaments/{made['id']}/calendar.ics", headers=headers)
    return club, icalendar.Calendar.from_ical(file.text).walk("VEVENT")[0]


@pytest.mark.parametrize(
    "prefix", [PREFIX, *sorted({"/" + path.split("/")[1] for path in PATHS} - {"/"}), "/metrics"]
)
def test_each_route_is_found_stripped_or_not_even_under_a_prefix_of_its_own_name(prefix):
    for path in PATHS:
        assert without_prefix(prefix + path, prefix) == path
        # Both readings are then pages, and the browser knows which it asked for.
        undecidable = path == prefix and path in ("/games", "/me", "/worker.js")
        assert without_prefix(path, prefix) == ("/" if undecidable else path)
    assert without_prefix("/metrics", prefix) == "/metrics"


def test_a_prefix_is_whole_segments():
    assert without_prefix("/gamesroom/me", "/games") == "/gamesroom/me"


async def test_every_address_in_a_page_and_in_the_manifest_is_under_the_prefix(guest):
    match_id = await (await guest.register()).challenge()
    html = (await guest.request("GET", f"/m/{match_id}")).text
    manifest = await guest.get("/manifest.webmanifest")
    addresses = re.findall(r'(?:href|src)="([^#].*?)"', html)
    addresses += [manifest[key] for key in ("id", "start_url", "scope")]
    addresses += [icon["src"] for icon in manifest["icons"]]
    assert len(addresses) > 20
    assert [each for each in addresses if not each.startswith(f"{PREFIX}/")] == []
    assert "challenges you" in html
    assert f'og:url" content="{SITE}/m/{match_id}"' in html
    image = re.search(f'og:image" content="{SITE}(.*?)"', html)[1]
    assert (await guest.request("GET", image)).content[1:4] == b"PNG"


async def test_the_cookie_is_this_sites_alone(guest):
    made = await guest.request("POST", "players", headers={"origin": "https://example.org"})
    pair, *attributes = made.headers["set-cookie"].split("; ")
    assert pair == f"wordrace_games_wordrace={made.json()['token']}"
    assert {f"Path={PREFIX}", "Secure"} <= set(attributes)
    both = {"cookie": f"{pair}; wordrace=of-the-site-at-the-root"}
    session = await guest.request("GET", "session", headers=both)
    assert session.json()["me"]["id"] == made.json()["id"]
    document = await guest.get("/schema/openapi.json")
    assert document["servers"] == [{"url": PREFIX}]
    assert document["components"]["securitySchemes"]["cookie"]["name"] == pair.split("=")[0]


async def test_qr_codes_and_calendar_files_have_the_public_address(mounted, guest):
    host = await guest.register()
    match_id = await host.challenge()
    club, event = await calendar_event(mounted, host)
    assert event["url"] == f"{SITE}/c/{club['code']}"
    assert "No other device" not in event["description"]
    for route, page in (
        (f"matches/{match_id}", f"m/{match_id}"),
        (f"club-codes/{club['code']}", f"c/{club['code']}"),
    ):
        wanted = io.BytesIO()
        segno.make_qr(f"{SITE}/{page}", error="m").save(wanted, kind="svg", scale=8, light="#fff")
        assert (await host.request("GET", f"{route}/qr.svg")).content == wanted.getvalue()


async def test_a_calendar_file_says_when_its_link_is_a_loopback_address(stack, ann):
    for host in ("localhost:8000", "play.localhost", "127.8.0.1", "[::1]:8000", "0.0.0.0"):
        _, event = await calendar_event(stack, ann, {"host": host})
        assert "No other device can open" in event["description"], host


async def test_the_hosts_routes_answer_bare_and_metrics_only_bare(mounted):
    bare = Client(mounted.url)
    for path in ("/healthz", "/readyz", "/metrics", f"{PREFIX}/healthz", f"{PREFIX}/readyz"):
        assert (await bare.request("GET", path)).status_code == 200
    for path in ("/metrics", "//metrics", "/metrics/"):
        assert (await bare.request("GET", PREFIX + path)).status_code == 404


def test_a_gateway_stops_at_an_address_that_cannot_work(new_stack):
    stack = new_stack(games=0, gateways=0, leaderboards=0)
    gateway = stack.add("gateway", {"WORDRACE_PUBLIC_URL": "example.org/wordrace"})
    wait_until(lambda: not gateway.running)
    assert "WORDRACE_PUBLIC_URL is not valid: it must start with https://" in gateway.log


@pytest.mark.parametrize("site", ["https://example.org/c", "https://example.org/c/games", "/a/c"])
def test_a_pasted_link_gives_its_code_though_the_prefix_looks_like_a_club(site):
    assert code_in(f"{site}/c/ABC234/screen?from=/c/XYZ789") == "ABC234"
