"""How the client is served, and what holds it to the server's rules and wire format."""

import itertools
import json
import re
import shutil

import httpx
import msgspec
import pytest
from playwright.sync_api import expect

from tests.browser.looks import inspect
from tests.browser.play import await_letter, best_plays, follow, heading, press, settled
from wordrace_game.rules.unsaid.board import to_columns
from wordrace_game.rules.unsaid.hands import streak_hands
from wordrace_gateway.site.assets import STATIC, load_assets
from wordrace_gateway.site.pages import PAGES

FIRST_LOAD_BYTES = 150_000
ROOT = load_assets().root


@pytest.mark.parametrize("start", ["home", "invitation", "club"])
def test_the_first_load_is_under_150_kb_and_all_from_this_site(stack, link, visit, person, start):
    player = person(stack)
    path, title = {
        "home": ("/", "Same letters"),
        "invitation": (f"/m/{player.create(pace='anytime')}", "challenges you"),
        "club": (f"/c/{player.post('/clubs', {'name': 'Quiz night'})['code']}", "Quiz night"),
    }[start]
    origins = set()
    page = visit(
        link.url + path,
        before=lambda page: page.on("request", lambda r: origins.add(r.url.split("/")[2])),
        service_workers="allow",
    )
    heading(page, title)
    page.evaluate("document.fonts.ready.then(() => true)")
    print(f"first load of {start}: {link.bytes_down} bytes")
    assert link.bytes_down < FIRST_LOAD_BYTES
    assert origins == {link.url.split("/")[2]}
    if start == "invitation":
        press(page, "Join the race")
        await_letter(page)


def test_any_change_to_a_file_moves_every_asset(tmp_path):
    copy = shutil.copytree(STATIC, tmp_path / "static")
    assert load_assets(copy).root == ROOT
    with (copy / "js" / "lib" / "time.js").open("a") as script:
        script.write("\n")
    assert load_assets(copy).root != ROOT


def test_a_tab_that_outlives_its_release_loads_the_new_one(stack, visit):
    page = visit(stack.url, tolerate=["status of 404"])
    heading(page, "Same letters")
    page.evaluate("window.oldRelease = true")
    page.route("**/pages/rules.js", lambda route: route.fulfill(status=404), times=1)
    page.get_by_role("link", name="Rules").click()
    heading(page, "Rules")
    assert page.evaluate("window.oldRelease") is None


def test_pages_are_never_cached_and_assets_always_are(stack):
    page = httpx.get(stack.url)
    assert page.headers["cache-control"] == "no-cache"
    assert "unsafe" not in page.headers["content-security-policy"]
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert "immutable" in httpx.get(f"{stack.url}{ROOT}/js/main.js").headers["cache-control"]
    missing = httpx.get(f"{stack.url}/assets/000000000000/js/main.js")
    assert (missing.status_code, missing.headers["cache-control"]) == (404, "no-store")


def test_a_link_preview_names_the_challenger_and_takes_no_seat(stack, person):
    player = person(stack, 'Quinn "$title" & Co')
    match_id = player.create(level="hard")
    html = httpx.get(f"{stack.url}/m/{match_id}").text
    assert "Quinn &quot;$title&quot; &amp; Co" in html
    assert "challenges you to Unsaid (Hard)" in html
    assert httpx.get(re.search(r'og:image" content="(.*?)"', html)[1]).content[1:4] == b"PNG"
    assert len(player.match(match_id)["seats"]) == 1


def test_the_manifest_makes_it_installable(stack, visit):
    page = visit(stack.url, service_workers="allow")
    tools = page.context.new_cdp_session(page)
    assert tools.send("Page.getAppManifest")["errors"] == []
    faults = tools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    # A test's browser is always a private one.
    assert {fault["errorId"] for fault in faults} <= {"in-incognito"}
    for icon in httpx.get(f"{stack.url}/manifest.webmanifest").json()["icons"]:
        assert httpx.get(stack.url + icon["src"]).headers["content-type"] == "image/png"


def test_the_server_and_the_client_know_the_same_pages():
    routes = re.findall(
        r'\[/\^(.+)\$/, .*"./pages/(\w+).js"', (STATIC / "js/routes.js").read_text()
    )
    client = {re.sub(r"[\\()]", "", pattern): page for pattern, page in routes}
    assert client == {re.sub(r"\?P<\w+>|[()]", "", key): page for key, page in PAGES.items()}


def test_the_rules_page_shows_the_servers_tables(stack, visit):
    page = visit(f"{stack.url}/rules")
    for game, tables in httpx.get(f"{stack.url}/api/v1/rules").json()["games"].items():
        follow(page, f"/rules?topic={game}")
        heading(page, "Rules")
        rows = page.locator("tr").all_text_contents()
        for hand in tables["hands"]:
            assert f"{hand['name']}\u00d7{hand['multiplier']}{hand['description']}" in rows
        inspect(page, f"rules-{game}")
    page.get_by_role("link", name="Races").click()
    expect(page.get_by_role("heading", name="Fair play")).to_be_visible()


def test_the_walk_through_and_the_streak_advice_agree_with_the_rules(stack, visit):
    page = visit(f"{stack.url}/learn")
    await_letter(page)
    lessons = page.evaluate(
        """async (root) => {
          const load = async (id) => (await import(`${root}/js/games/${id}/lessons.js`)).default();
          return [...await load("unsaid"), ...await load("suit_spell")];
        }""",
        ROOT,
    )
    drops = [lesson for lesson in lessons if lesson["move"]["type"] == "drop"]
    plays = [lesson for lesson in lessons if lesson["move"]["type"] == "play"]
    assert drops and plays
    for lesson in drops:
        before, after = lesson["before"], lesson["after"]
        real = settled(before["columns"], before["current"], after["last_column"], before["said"])
        assert json.loads(msgspec.json.encode(real.result)) == after["last"]
        assert to_columns(real.board) == after["columns"]
    for lesson in plays:
        real = json.loads(msgspec.json.encode(best_plays(lesson["match"]["deal"])))
        assert lesson["after"]["plays"][-1] in real

    # Each word has its own ending, and the initials are too far apart to run.
    shapes = [s for size in range(1, 5) for s in itertools.product(range(4, 8), repeat=size)]
    streaks = [["CFIL"[place] * length for place, length in enumerate(s)] for s in shapes]
    advice = page.evaluate(
        """async ([root, streaks]) => {
          const {handsInReach} = await import(`${root}/js/games/unsaid/streak.js`);
          return streaks.map((streak) => handsInReach(streak, [4, 5, 6, 7]));
        }""",
        [ROOT, streaks],
    )
    for streak, goals in zip(streaks, advice, strict=True):
        real = {(h, n) for n in range(4, 8) for h in streak_hands((*streak, "Z" * n))}
        assert {(goal["hand"], goal["length"]) for goal in goals if "length" in goal} == real
