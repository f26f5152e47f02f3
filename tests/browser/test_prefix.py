"""The pages of a site whose WORDRACE_PUBLIC_URL has a path."""

import pytest
from playwright.sync_api import expect

from tests.browser.night import UNSAID, Night, card_says, give_name
from tests.browser.play import (
    heading,
    match_id_of,
    press,
    skip_countdown,
    type_drops,
)
from tests.gateway.host import run_admin
from wordrace.local.blocking import blocking
from wordrace_gateway.site.pages import PAGES, find_page

ADDRESSES = """() => [...document.querySelectorAll("[href], [src]")]
  .map((each) => each.href ?? each.src)
  .concat([...document.querySelectorAll("input[readonly]")].map(({value}) => value))"""


@pytest.fixture
def install(new_stack, proxy):
    """Starts a site under a prefix of the proxy's. Any request outside them all fails the test."""

    def start(prefix, **options):
        stack = new_stack(env={"WORDRACE_PUBLIC_URL": f"{proxy.url}{prefix}/"}, **options)
        return stack, proxy.mount(stack, prefix)

    yield start
    assert proxy.strays == []


def sign_in(page, site, player):
    page.goto(f"{site}/link#{player.post('/me/link')['code']}")
    press(page, "Sign in")
    expect(page.locator("#whoami")).to_have_text(player.name)
    heading(page, "Same letters")


def name_yourself(page, site, name):
    page.goto(f"{site}/me")
    page.get_by_label("Your name").fill(name)
    press(page, "Save")
    expect(page.locator("#whoami")).to_have_text(name)


@pytest.mark.long
@pytest.mark.parametrize(("prefix", "strips"), [("/games/wordrace", False), ("/c", True)])
def test_every_page_works_and_stays_under_the_prefix(install, proxy, visit, person, prefix, strips):
    proxy.strips_prefix = strips
    stack, site = install(prefix)
    player = person(stack, "Ada")
    blocking(run_admin(stack, "moderator", player.id))
    ended = player.create(mode="endless")
    player.drop(ended, 3)
    player.move(ended, "resign")
    player.await_listed(ended, "over")
    night = Night(stack, player)
    night.open(UNSAID)
    club = f"/c/{night.club['code']}"
    sights = {
        "/": ".own-clubs",
        f"/m/{player.create()}": ".invite img",
        f"/m/{ended}": "a:has-text('Replay')",
        f"/m/{ended}/replay": "a[download]",
        club: ".club-invite img",
        f"{club}/screen": ".lobby-code",
        f"{club}/overlay": "h1:has-text('Lobby')",
        f"/t/{night.id}": ".evening .sheet",
        "/daily/unsaid": "a[href*=leaderboards]",
        "/archive": "a[href*=month]",
        "/leaderboards": "h1:has-text('Leader')",
        "/watch": "h1:has-text('Live now')",
        "/tv": "h1",
        "/games": f"a[href*='{ended}']",
        f"/p/{player.id}": "h1:has-text('Ada')",
        "/inbox": f"a[href*='/t/{night.id}']",
        "/bots": "a[href*=pool]",
        "/me": "a[download]",
        "/link": "form",
        "/rules": "a[href*=topic]",
        "/learn": ".column",
        "/admin": "a[href*=show]",
    }
    assert {find_page(path)[0] for path in sights} == set(PAGES.values())
    page = visit(f"{site}/rules")
    sign_in(page, site, player)
    for path, sight in sights.items():
        assert page.goto(site + path).status == 200
        expect(page.locator(f"main {sight}").first).to_be_visible()
        page.evaluate("Promise.all([...document.images].map((image) => image.decode()))")
        outside = [each for each in page.evaluate(ADDRESSES) if not each.startswith(f"{site}/")]
        assert (outside, page.url.split("?")[0]) == ([], site + path)


def test_friends_race_and_join_a_club_by_the_links_that_they_are_given(install, proxy, visit):
    proxy.strips_prefix = True
    stack, site = install("/games/wordrace")
    host = visit(site)
    expect(host).to_have_url(f"{site}/")
    expect(host.get_by_role("link", name="Play", exact=True)).to_have_attribute(
        "aria-current", "page"
    )
    press(host, "Challenge a friend")
    press(host, "Create the race")
    match_id = match_id_of(host)
    expect(host.get_by_label("Link to this match")).to_have_value(f"{site}/m/{match_id}")
    friend = visit(f"{site}/m/{match_id}")
    press(friend, "Join the race")
    skip_countdown(stack, friend, match_id)
    assert [type_drops(page, match_id, 2)["moves"] for page in (host, friend)] == [2, 2]

    host.get_by_role("link", name="Home", exact=True).click()
    press(host, "Host a game night")
    expect(host.locator(".club-invite")).to_contain_text(site.removeprefix("http://"))
    newcomer = visit(site)
    newcomer.get_by_label("Have a code?").fill(host.url)
    press(newcomer, "Enter")
    give_name(newcomer, "Cleo")
    card_says(newcomer, "You're in!")
    host.go_back()
    heading(host, "Same letters")

    # The gateway's own port has no prefix, and the page moves under it.
    direct = visit(f"{stack.url}/rules?topic=unsaid")
    heading(direct, "Rules")
    assert direct.url == f"{stack.url}/games/wordrace/rules?topic=unsaid"


def test_the_worker_and_the_installed_app_are_within_the_prefix(install, visit):
    _, site = install("/games/wordrace", leaderboards=0)
    page = visit(f"{site}/rules", service_workers="allow")
    assert page.evaluate("navigator.serviceWorker.ready.then(({scope}) => scope)") == f"{site}/"
    tools = page.context.new_cdp_session(page)
    manifest = tools.send("Page.getAppManifest")
    assert (manifest["errors"], manifest["manifest"]["startUrl"]) == ([], f"{site}/")
    faults = tools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {fault["errorId"] for fault in faults} <= {"in-incognito"}


@pytest.mark.long
def test_two_sites_of_one_origin_keep_their_own_player_and_preferences(install, visit):
    (_, root), (_, inner) = (install(prefix, leaderboards=0) for prefix in ("", "/office"))
    page = visit(f"{root}/me")
    for site, name, theme in ((root, "Ada", "Dark"), (inner, "Ben", "Light")):
        name_yourself(page, site, name)
        page.get_by_label(theme).check()
    for site, name, theme in ((root, "Ada", "dark"), (inner, "Ben", "light")):
        page.goto(f"{site}/me")
        expect(page.locator("#whoami")).to_have_text(name)
        expect(page.locator("html")).to_have_css("color-scheme", theme)
    assert page.evaluate("localStorage['wordrace.theme']") == "dark"
    cookies = {(each["name"], each["path"]) for each in page.context.cookies()}
    assert cookies == {("wordrace", "/"), ("wordrace_office", "/office")}


def test_a_site_under_a_path_that_it_was_not_told_of_names_the_setting(stack, proxy, visit):
    proxy.strips_prefix = True
    page = visit(f"{proxy.mount(stack, '/wordrace')}/", tolerate=["404", "MIME type"])
    expect(page.get_by_text("must set WORDRACE_PUBLIC_URL")).to_be_visible()
