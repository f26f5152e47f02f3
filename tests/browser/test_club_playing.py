"""A player's phone through the rounds of a tournament."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.looks import inspect, misfits
from tests.browser.night import (
    SUIT_SPELL,
    UNSAID,
    Night,
    card_says,
    choose,
    standings_of,
    table_rows,
)
from tests.browser.play import await_letter, await_toast, follow, heading, press, type_drops
from tests.support.stack import wait_until


def resign(page):
    press(page, "Menu")
    press(page, "Resign")
    press(page, "Resign")


def test_a_phone_is_carried_from_its_lesson_through_each_round(stack, visit, person):
    night = Night(stack, person(stack))
    night.open(UNSAID, SUIT_SPELL, break_s=120)
    me, rival = person(stack), person(stack)
    night.admit(me, rival)
    page = visit(night.url, me)
    press(page, "Learn Unsaid while you wait")
    expect(page.locator(".coach")).to_be_visible()

    night.start(1)
    expect(page.locator(".neighbours li")).to_have_count(2)
    night.play(rival, skill=3, finish=False)
    score = type_drops(page, night.match_of(me), 3)["score"]
    expect(page.locator(".neighbours .own .number")).to_have_text(f"{score:,}")
    inspect(page, "round-playing")
    resign(page)
    card_says(page, f"Your score of {score:,} still counts")
    card_says(page, f"{rival.name} is still playing")

    rival.move(night.match_of(rival), "resign")
    card_says(page, "Joint 1st in round 1")
    card_says(page, "Round 2 starts in")
    night.skip_to(night.await_status("between")["next_round_at"])
    night.skip_countdown(2)
    expect(page.locator(".hand")).to_be_visible()
    expect(page.locator(".neighbours")).to_be_hidden()
    night.play(rival)
    night.run_out_the_clock()
    card_says(page, "You finished 2nd of 2")
    assert table_rows(page) == standings_of(night.read())
    assert page.url == night.url
    inspect(page, "tournament-result")

    night.id = night.host.post(f"/tournaments/{night.id}/again")["id"]
    card_says(page, "You're in!")


@pytest.mark.long
def test_a_player_who_was_left_out_comes_back_in_one_tap(stack, visit, person):
    night = Night(stack, person(stack))
    night.open(UNSAID, UNSAID, UNSAID)
    me, *others = (person(stack) for _ in range(3))
    night.admit(me, *others)
    night.start(1)
    for other in others:
        night.play(other)
    night.run_out_the_clock()
    page = visit(night.url, me)
    card_says(page, "You're sitting out")
    press(page, "Come back")
    card_says(page, "No score in round 1")

    night.start(2)
    await_letter(page)
    for other in others:
        night.play(other, finish=False)
    stack.advance(16)
    # A reload learns the server's new time at once, and must find the board again.
    page.reload()
    expect(page.locator(".round-callout")).to_contain_text("or you sit this round out")
    night.skip_to(night.read()["rounds"][1]["first_move_by"])
    card_says(page, "You're sitting this round out")
    page.reload()
    card_says(page, "You made no move")


@pytest.mark.long
def test_the_board_and_its_neighbours_fit_every_window(stack, visit, person):
    night = Night(stack, person(stack))
    night.open(UNSAID)
    me = person(stack)
    night.admit(person(stack, "W" * 31), me, person(stack, "M" * 31))
    night.start(1)
    page = visit(night.url, me)
    type_drops(page, night.match_of(me), 1)
    for width, height in [(320, 568), (412, 915), (667, 320), (820, 1180), (2560, 1300)]:
        page.set_viewport_size({"width": width, "height": height})
        assert misfits(page) == [], (width, height)
    night.host.post(f"/tournaments/{night.id}/cut", {"round": 1})
    await_toast(page, "cut this round short")
    expect(page.locator(".clock")).to_contain_text("0:")


@pytest.mark.long
def test_a_tournament_whose_host_has_gone_says_so_and_ends(new_stack, visit, person):
    stack = new_stack()
    night = Night(stack, person(stack))
    night.open(*[SUIT_SPELL] * 12)
    me, rival = person(stack), person(stack)
    night.admit(me, rival)
    night.start(1)
    night.play(me)
    night.play(rival)
    night.await_status("between")
    stack.advance(15 * 60)
    page = visit(night.url, me)
    card_says(page, "If no host does, it ends in")
    inspect(page, "tournament-between")
    night.skip_to(night.read()["expires_at"])
    card_says(page, "You share first place!")
    card_says(page, "so it ended after 1 round of 12")
    # The result gives way to a tournament that is about to start, and not to next week's.
    night.open(UNSAID, starts_at=(stack.now() + timedelta(days=7)).isoformat())
    expect(page.get_by_text("Coming up")).to_be_visible()
    card_says(page, "You share first place!")
    night.open(UNSAID, UNSAID, starts_at=(stack.now() + timedelta(minutes=5)).isoformat())
    card_says(page, "2 rounds")
    card_says(page, "Coming up")


@pytest.mark.long
def test_an_ended_round_is_replayed_beside_a_rivals_and_has_no_rematch(stack, visit, person):
    night = Night(stack, person(stack))
    night.open(UNSAID)
    me, rival = person(stack), person(stack)
    night.admit(me, rival)
    night.start(1)
    night.play(me, skill=2)
    night.play(rival, skill=5)
    match_id = night.await_status("finished") and night.match_of(me)
    page = visit(f"{stack.url}/t/{night.id}", me)
    choose(page, "R1")
    page.get_by_role("link", name="beside yours").click()
    expect(page.locator(".seat-head bdi")).to_have_text([me.name, rival.name])
    page.get_by_label("Move", exact=True).press("End")
    scores = [f"{each.seat(night.match_of(each))['score']:,}" for each in (me, rival)]
    expect(page.locator(".seat-score")).to_contain_text(scores)
    wait_until(lambda: page.evaluate("location.search").endswith("&at=9"))

    follow(page, f"/m/{match_id}")
    heading(page, f"You scored {scores[0]}")
    expect(page.locator("main .button")).to_have_text(["The tournament", "Replay"])
    me.await_listed(match_id, "over")
    follow(page, "/games")
    expect(page.locator(".match-list li")).to_contain_text(["Tournament round"])
    expect(page.locator(".match-list .how")).to_have_text([scores[0]])
