"""Both games and a tournament, played by tapping and typing."""

import re

import pytest

from tests.browser.looks import misfits
from tests.browser.night import UNSAID, Night
from tests.browser.play import (
    await_seat,
    best_plays,
    good_column,
    own_match,
    own_seat,
    skip_countdown,
)
from tests.engines.looks import GROUNDS, ground, inspect, unseen_controls
from tests.support.stack import wait_until

pytestmark = pytest.mark.long


def match_id_of(page):
    return wait_until(lambda: re.search(r"/m/(\w+)", page.driver.current_url))[1]


def drop(page, match_id, count):
    """Makes good drops, by a tap and by a key in turn, and returns the seat."""
    page.find(".column[aria-disabled=false]")
    seat = own_seat(page, match_id)
    for turn in range(count):
        column = good_column(seat)
        if turn % 2:
            page.type(str(column + 1))
        else:
            page.tap(".column", index=column)
        seat = own_seat(page, match_id, seat["moves"] + 1)
        await_seat(page, seat)
    return seat


def resign(page):
    page.press("Menu")
    page.press("Resign")
    page.find("h2", "Resign?")
    page.press("Resign")


def test_a_stranger_challenges_a_friend_to_unsaid(stack, page, person):
    page.tap("label", "Easy")
    inspect(page, "home")
    page.press("Challenge a friend")
    page.find("select")
    inspect(page, "challenge")
    page.press("Create the race")
    match_id = match_id_of(page)
    page.find("h1", "Invite a friend")
    inspect(page, "lobby")

    friend = person(stack)
    friend.join(match_id)
    skip_countdown(stack, page, match_id)
    theirs = friend.drop(match_id, 4)
    seat = drop(page, match_id, 6)
    page.tap(".hold")
    page.find(".hold .tile")
    page.find(".own-score", f"{seat['score']:,}")
    page.find(".seat-score", f"{theirs['score']:,}")
    inspect(page, "unsaid")

    resign(page)
    friend.move(match_id, "resign")
    page.find(".finish li", friend.name)
    inspect(page, "result")
    assert own_match(page, match_id)["status"] == "finished"


def test_a_daily_of_suit_spell_is_played_with_a_hint_and_locked(stack, page):
    page.driver.get(f"{stack.url}/daily/suit_spell")
    page.find(".hand button")
    [listed] = wait_until(
        lambda: page.evaluate("async () => (await fetch('/api/v1/me/matches?state=open')).json()")[
            "matches"
        ]
    )
    best, *_, worst = best_plays(own_match(page, listed["id"])["deal"])

    page.type("".join(str(card + 1) for card in worst.cards) + "\n")
    page.find(".plays .made", worst.word)
    page.press("Vowels")
    page.press("Take it for 1")
    page.find(".hint-given", f"Vowels: {sum(map(best.word.count, 'AEIOU'))}")
    for card in best.cards:
        page.tap(".hand button", index=card)
    page.find(".readout > b", str(best.score - 1))
    inspect(page, "suit-spell")

    page.tap(".moves .play")
    page.find(".plays .made", best.word)
    page.press("Done")
    page.press("Lock it")
    page.find("h1", f"You scored {best.score - 1}")
    inspect(page, "suit-spell-locked")


def test_a_guest_joins_a_club_plays_its_round_and_is_on_the_big_screen(stack, page, person):
    night = Night(stack, person(stack))
    night.open(UNSAID)
    rival, name = person(stack), f"Guest of {page.engine}"
    night.admit(rival)
    page.driver.get(night.url)
    page.tap(".door input")
    page.type(name)
    inspect(page, "door")
    page.press("Join")
    page.find(".evening .sheet", "You're in!")
    inspect(page, "tournament-lobby")

    night.start(1)
    page.find(".neighbours li", rival.name)
    read = "async (id) => (await fetch(`/api/v1/tournaments/${id}`)).json()"
    seat = drop(page, page.evaluate(read, night.id)["match_id"], 4)
    page.find(".neighbours .own .number", f"{seat['score']:,}")
    night.play(rival, skill=2)
    inspect(page, "round")
    resign(page)
    night.await_status("finished")
    page.find(".evening .sheet", "First places")
    inspect(page, "tournament-result")
    assert name in night.names()

    page.resize(1280, 720)
    page.driver.get(f"{night.url}/screen")
    page.find(".podium .name", name)
    assert misfits(page) + unseen_controls(page, f"{page.engine}.podium") == []


def test_a_chosen_theme_overrides_the_systems_and_is_kept(stack, page):
    page.driver.get(f"{stack.url}/me")
    assert ground(page) == GROUNDS["system"]
    page.tap("label", "Light")
    page.driver.refresh()
    assert ground(page) == GROUNDS["light"]


def test_errors_and_unseen_controls_are_noticed(page, monkeypatch):
    """So that the other tests can fail, though not for one screenshot that came out blank."""
    [button] = page.find("button", "Challenge a friend")
    blank = [page.evaluate("() => document.createElement('canvas').toDataURL().split(',')[1]")]
    screenshot = page.screenshot
    monkeypatch.setattr(page, "screenshot", lambda: blank.pop() if blank else screenshot())
    assert (unseen_controls(page), blank) == ([], [])
    page.evaluate(
        """async (button) => {
          button.scrollIntoView({block: "center"});
          const unseen = {background: "none", color: "#0000", border: 0, boxShadow: "none"};
          Object.assign(button.style, unseen);
          // The client's own code throws, as it would at a method that the browser lacks.
          const main = document.querySelector("script[type=module]").src;
          const {shake} = await import(new URL("lib/dom.js", main));
          await new Promise((done) => { setTimeout(shake, 0, {}); setTimeout(done) });
          Promise.resolve({}).then(shake);
        }""",
        button,
    )
    no_ground, faint = unseen_controls(page)
    assert no_ground.endswith("has no ground") and faint.endswith("can't be seen")
    errors = page.new_errors()
    assert ["animate" in error for error in errors] == [True, True], errors
