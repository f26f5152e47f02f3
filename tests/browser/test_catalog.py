"""The pages offer what the catalog lists and the release can draw, and nothing else."""

import re
from dataclasses import replace

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.looks import inspect
from tests.browser.play import await_letter, await_toast, follow, heading, press
from wordrace_gateway.site.assets import load_assets
from wordrace_gateway.site.pages import page_template, render_page
from wordrace_gateway.site.previews import SITE_PREVIEW
from wordrace_shared.runtime.public_url import PublicUrl

ASSETS = load_assets()


@pytest.fixture
def rules(stack):
    return httpx.get(f"{stack.url}/api/v1/rules").json()


def answering(rules):
    return lambda page: page.route("**/api/v1/rules", lambda route: route.fulfill(json=rules))


def release_without(stack, pattern):
    """Serves the home page that the gateway would, if the games' folders lacked these files."""
    kept = {n: file for n, file in ASSETS.files.items() if not re.match(f"js/games/{pattern}", n)}
    template = page_template(replace(ASSETS, files=kept), "home", PublicUrl())
    body = render_page(template, SITE_PREVIEW, stack.url, "/", "")
    reply = {"body": body, "content_type": "text/html"}

    def serve(page):
        # Chromium takes a page that came from no address for a public one, which must have leave
        # to open a socket to the test's gateway.
        page.context.grant_permissions(["local-network-access"])
        page.route(f"{stack.url}/", lambda route: route.fulfill(**reply))

    return serve


def offered(page):
    """The home page's games: those to race, and the cards of those to play alone."""
    heading(page, "Same letters")
    games = page.get_by_role("group", name="Game").locator("label").all_inner_texts()
    return games, page.locator(".tiles-3 h2").all_inner_texts()


def tabs(page, name):
    return page.get_by_role("navigation", name=name).get_by_role("link")


def test_a_game_with_no_optional_abilities_is_offered_in_plain_words(stack, visit, person):
    bare = release_without(stack, r"\w+/(showcase|rules|lessons)\.js")
    page = visit(stack.url, person(stack), before=bare)
    cards = ["Unsaid Daily", "Suit Spell Daily", "Unsaid Endless"]
    assert offered(page) == (["Unsaid", "Suit Spell"], cards)
    expect(page.locator(".showpiece, .tiles, .baize")).to_have_count(0)
    expect(page.locator(".hero .banner p")).to_have_text("How to play")
    inspect(page, "home-plain")

    follow(page, "/daily/unsaid")
    expect(page.locator("main h2")).to_have_text(["Easy", "Hard", "Impossible"])
    expect(page.locator("main")).not_to_contain_text(re.compile("word of the day|the word", re.I))
    follow(page, "/archive")
    expect(page.get_by_text("A past Daily counts")).to_be_visible()
    follow(page, "/leaderboards")
    expect(tabs(page, "Game")).to_have_text(["Unsaid", "Suit Spell"])
    follow(page, "/rules")
    expect(page.locator("main h2")).to_have_text(["Look a word up", "How to play"])
    expect(page.locator("main li").first).to_contain_text("Tap a column")
    follow(page, "/rules?topic=races")
    expect(page.get_by_role("heading", name="Fair play")).to_be_visible()
    expect(page.locator("main")).not_to_contain_text(re.compile("a tie|other makers"))

    follow(page, f"/m/{person(stack).create()}")
    heading(page, "challenges you")
    expect(page.get_by_text("walk-through")).to_have_count(0)
    follow(page, "/learn?game=suit_spell")
    heading(page, "Learn Suit Spell")
    expect(page.locator("main li").first).to_contain_text("cards to spell a word")
    inspect(page, "learn-plain")
    press(page, "Race a bot")
    expect(page.locator(".seat .tag")).to_have_text("Bot")


def test_a_view_may_leave_out_all_that_is_optional(stack, visit, person):
    player = person(stack)
    match_id = player.create(mode="endless")
    player.move(match_id, "drop", column=0)
    least = """import whole from "./game.js?whole";
      const {playerView, seatView, howToPlay} = whole;
      export default {playerView, seatView, howToPlay};"""
    reply = {"body": least, "content_type": "text/javascript"}
    page = visit(
        f"{stack.url}/m/{match_id}",
        player,
        before=lambda page: page.route("**/unsaid/game.js", lambda route: route.fulfill(**reply)),
        permissions=["clipboard-read", "clipboard-write"],
    )
    await_letter(page)
    press(page, "Menu")
    expect(page.locator(".keys")).to_have_count(0)
    press(page, "End game")
    press(page, "End game")
    heading(page, "You scored 0")
    press(page, "Share")
    await_toast(page, "Copied")
    assert page.evaluate("navigator.clipboard.readText()").splitlines()[1] == "0 points"
    follow(page, f"/m/{match_id}/replay?at=1")
    expect(page.locator("output")).to_contain_text(": Drop")


def test_a_game_with_no_view_keeps_its_leaderboards_and_is_not_offered(stack, visit, person):
    player = person(stack)
    match_id = player.create("suit_spell")
    player.await_listed(match_id, "open")
    page = visit(stack.url, player, before=release_without(stack, "suit_spell/"))
    assert offered(page) == (["Unsaid"], ["Unsaid Daily", "Unsaid Endless"])
    expect(page.locator(".match-list")).to_contain_text("Suit Spell")

    for path in ("/daily/suit_spell", "/learn?game=suit_spell", f"/m/{match_id}"):
        follow(page, path)
        heading(page, "Suit Spell can't be shown here")
    inspect(page, "no-view")
    assert [match["id"] for match in player.get("/me/matches")["matches"]] == [match_id]
    follow(page, "/archive")
    heading(page, "No Archive")
    follow(page, "/leaderboards?game=suit_spell")
    expect(tabs(page, "Mode")).to_have_text(["Race", "Daily", "Ratings"])
    expect(page.locator(".standings")).to_contain_text(re.compile("Nobody here yet|Rank"))
    follow(page, "/rules?topic=races")
    expect(tabs(page, "Topic")).to_have_text(["Unsaid", "Races"])
    expect(page.locator("main")).not_to_contain_text("Suit Spell")
    expect(page.get_by_text("Unsaid follows rules published")).to_be_visible()
    follow(page, "/learn")
    expect(tabs(page, "Game")).to_have_text(["Unsaid"])


def test_the_catalog_decides_what_is_offered(stack, visit, person, rules):
    """Unsaid is shipped but switched off, and a newer server runs a game that is not shipped."""
    player = person(stack)
    match_id = player.create(level="hard")
    player.await_listed(match_id, "open")
    listing, tables = rules["catalog"]["suit_spell"], rules["games"]["suit_spell"]
    rules["games"] = {"newcomer": tables, "suit_spell": tables}
    rules["catalog"] = {
        "newcomer": listing | {"title": "The Newcomer"},
        "suit_spell": listing | {"house_bots": False},
    }
    page = visit(stack.url, player, before=answering(rules))
    assert offered(page) == (["Suit Spell"], ["Suit Spell Today"])
    expect(page.get_by_role("button", name="Race a bot")).to_have_count(0)
    expect(page.locator(".match-list")).to_contain_text("Unsaid")
    for path, title in {
        "/daily/unsaid": "Page not found",
        f"/m/{match_id}": "Unsaid can't be shown here",
        "/daily/newcomer": "The Newcomer can't be shown here",
        "/archive": "Suit Spell Archive",
        "/learn?game=unsaid": "Learn Suit Spell",
    }.items():
        follow(page, path)
        heading(page, title)
    follow(page, "/rules?topic=unsaid")
    expect(tabs(page, "Topic")).to_have_text(["Suit Spell", "Races"])
    follow(page, "/leaderboards?game=suit_spell")
    expect(tabs(page, "Game")).to_have_text(["The Newcomer", "Suit Spell"])


def test_each_game_with_an_archive_has_its_own(stack, visit, rules):
    rules["catalog"]["unsaid"]["archive"] = True
    page = visit(f"{stack.url}/archive", before=answering(rules))
    heading(page, "Unsaid Archive")
    tabs(page, "Game").get_by_text("Suit Spell").click()
    heading(page, "Suit Spell Archive")
    page.get_by_role("link", name="Earlier month").click()
    expect(page).to_have_url(re.compile(r"/archive\?game=suit_spell&month=\d+-\d+$"))


@pytest.mark.parametrize("catalog", [{}, {"catalog": {}}], ids=["absent", "empty"])
def test_an_older_gateways_rules_offer_the_games_that_have_tables(stack, visit, rules, catalog):
    older = {"rules": rules["rules"], "games": {"unsaid": rules["games"]["unsaid"]}} | catalog
    page = visit(stack.url, before=answering(older))
    assert offered(page) == (["Unsaid"], ["Unsaid Daily", "Unsaid Endless"])
    follow(page, "/leaderboards")
    expect(tabs(page, "Mode")).to_have_text(["Race", "Daily", "Endless", "Ratings"])
