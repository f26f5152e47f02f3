"""A browser whose text is set larger than usual."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import START
from tests.browser.looks import photograph
from tests.browser.night import SUIT_SPELL, Night
from tests.browser.play import follow, press, skip_countdown
from tests.browser.reach import out_of_reach


def with_a_costly_miss(route):
    """A game's own misses are seldom this wide."""
    replay = route.fetch().json()
    step = replay["steps"][0]
    step["missed"] = {"move": step["move"], "words": ["MAMMOTH"], "points": 28800, "got": 1200}
    route.fulfill(json=replay)


@pytest.mark.parametrize(
    ("size", "text_px"),
    [
        ((320, 568), 32),
        pytest.param((664, 340), 32, marks=pytest.mark.long),
        # The largest text with which this phone's race doesn't scroll.
        pytest.param((390, 664), 20, marks=pytest.mark.long),
    ],
    ids=str,
)
def test_with_large_text_every_control_is_in_reach(new_stack, visit, person, size, text_px):
    stack = new_stack(now=START)
    player, rival = person(stack), person(stack)
    viewport = dict(zip(("width", "height"), size, strict=True))
    page = visit(f"{stack.url}/me", player, viewport=viewport)
    page.evaluate(f"document.documentElement.style.fontSize = '{text_px}px'")
    faults = {}

    def check(name, ready):
        expect(page.locator(ready).first).to_be_visible()
        expect(page.locator("html")).to_have_css("font-size", f"{text_px}px")
        photograph(page, f"large.{size[0]}.{name}")
        sideways = page.evaluate("document.documentElement.scrollWidth > innerWidth")
        faults[name] = out_of_reach(page) + ["the page scrolls sideways"] * sideways

    check("settings", ".panel")
    for game, ready in (("unsaid", ".column"), ("suit_spell", ".hand button")):
        follow(page, f"/learn?game={game}")
        check(f"{game}-lesson", ready)
        follow(page, f"/m/{player.create(game, 'daily')}")
        check(f"{game}-daily", ready)
        match_id = player.create(game)
        rival.join(match_id)
        follow(page, f"/m/{match_id}")
        skip_countdown(stack, page, match_id)
        expect(page.locator(".countdown")).to_be_hidden()
        rival.move(match_id, "resign")
        check(f"{game}-race", ".alerts p:not(:empty)")
        if game == "unsaid":
            # A banner would call the player back to a race that they had left running.
            player.move(match_id, "resign")
    press(page, "Done")
    check("dialog", "dialog")
    press(page, "Lock it")
    check("result", ".finish")
    endless = player.create(mode="endless")
    player.drop(endless, 30)
    player.move(endless, "resign")
    player.await_listed(endless, "over")
    lobby = player.create(seats=3, start="manual", invite=[person(stack).id])
    rival.join(lobby)
    rival.create(invite=[player.id])
    page.route("**/api/v1/matches/*/replay*", with_a_costly_miss)
    for name, path, ready in [
        ("home", "/", ".hero"),
        ("board", "/leaderboards?mode=endless&me", ".standings .own"),
        ("inbox", "/inbox", ".inbox-item .button"),
        ("lobby", f"/m/{lobby}", ".grid-end"),
        ("archive", "/archive", ".day"),
        ("profile", f"/p/{player.id}", ".match-list"),
        ("rules", "/rules", "table"),
        ("replay", f"/m/{endless}/replay", ".missed :text('MAMMOTH')"),
    ]:
        follow(page, path)
        check(name, ready)
    night = Night(stack, rival)
    night.open(SUIT_SPELL)
    night.admit(player, rival)
    follow(page, f"/c/{night.club['code']}")
    check("club", ".evening .sheet")
    night.start(1)
    check("round", ".hand button")
    assert {name: found for name, found in faults.items() if found} == {}
