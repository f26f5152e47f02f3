"""A lobby with a host, and what spectators see of a race."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import START
from tests.browser.looks import DESKTOP, inspect
from tests.browser.play import (
    await_letter,
    await_toast,
    follow,
    heading,
    match_id_of,
    own_match,
    press,
    skip_countdown,
)
from tests.support.stack import wait_until


def test_a_newcomer_is_asked_for_a_name_with_one_ready(stack, visit, person):
    match_id = person(stack).create(seats=3, start="manual")
    accepter = visit(f"{stack.url}/m/{match_id}")
    typist = visit(f"{stack.url}/m/{match_id}", tolerate=["status of 400"])
    expect(accepter.get_by_label("Your name")).to_have_value(re.compile(r"\w+ \w+"))
    offered, typed = accepter.get_by_label("Your name").input_value(), "Zed Quist"
    press(accepter, "Join the race")
    heading(accepter, "Waiting for the start")

    typist.get_by_label("Your name").fill("!!!")
    typist.keyboard.press("Enter")
    expect(typist.locator(".error")).to_contain_text("needs at least one letter")
    typist.get_by_label("Your name").fill(typed)
    typist.keyboard.press("Enter")
    heading(typist, "Waiting for the start")
    _, first, second = (seat["player"]["name"] for seat in own_match(typist, match_id)["seats"])
    assert (first, second) == (offered, typed)


@pytest.mark.long
def test_a_host_runs_a_lobby_and_its_rematch(new_stack, visit, person):
    stack = new_stack(now=START)
    ada, grace, alan, *crowd = (person(stack) for _ in range(9))
    host = visit(stack.url, ada)
    press(host, "Challenge a friend")
    host.get_by_role("group", name="Seats").get_by_label("8").check()
    press(host, "Create the race")
    match_id = match_id_of(host)
    assert [ada.match(match_id)[key] for key in ("start", "view")] == ["manual", "fair"]
    for each in (alan, grace, *crowd[:5]):
        each.join(match_id)
    heading(host, "Everyone is here")
    expect(host.get_by_role("button", name="Start the race")).to_be_in_viewport(ratio=1)
    inspect(host, "lobby-full")

    guest, unwanted = (visit(f"{stack.url}/m/{match_id}", each) for each in (grace, alan))
    heading(unwanted, "Waiting for the start")
    press(host, f"Remove {alan.name}")
    host.locator("dialog").get_by_role("button", name="Remove").click()
    expect(unwanted.get_by_text("The host has removed you")).to_be_visible()
    expect(unwanted.get_by_role("link", name="Take a seat")).to_have_count(0)
    press(guest, "Leave")
    heading(guest, "Same letters")
    for each in crowd[1:5]:
        each.post(f"/matches/{match_id}/leave")
    follow(guest, f"/m/{match_id}")
    press(guest, "Join the race")
    expect(host.get_by_role("button", name="Start with 3")).to_be_in_viewport(ratio=1)
    expect(guest.get_by_role("button", name="Start")).to_have_count(0)

    follow(host, "/rules")
    wait_until(lambda: stack.advance(60) or grace.match(match_id)["host_away"])
    expect(guest.get_by_text("has been gone for a minute")).to_be_visible()
    inspect(guest, "lobby-host-away")
    press(guest, "Start with 3")
    host.get_by_role("link", name="Go to the race").click()
    skip_countdown(stack, host, match_id)
    latecomer = visit(f"{stack.url}/m/{match_id}?watch", crowd[5])
    expect(latecomer.locator(".broadcast")).to_be_visible()
    for each in (crowd[0], ada, grace):
        each.move(match_id, "resign")

    press(guest, "Rematch")
    heading(guest, "Rematch offered")
    press(host, "Accept the rematch")
    press(host, "Add a seat")
    latecomer.get_by_role("link", name="Take a seat").click()
    press(latecomer, "Join the race")
    expect(guest.locator(".grid-list")).to_contain_text(crowd[5].name)
    expect(guest.get_by_role("button", name="Start")).to_have_count(0)
    inspect(host, "lobby-rematch")
    press(host, "Start with 3")
    skip_countdown(stack, host, match_id_of(host))
    await_letter(latecomer)


def test_a_friend_who_trails_is_told_so_and_the_host_closes_the_spare_seats(stack, visit, person):
    ada, grace = person(stack), person(stack)
    match_id = ada.create(pace="anytime", seats=4)
    score = ada.drop(match_id)["score"]
    grace.join(match_id)
    grace.drop(match_id, 1)
    stack.advance(240)
    host, friend = (visit(f"{stack.url}/m/{match_id}", each) for each in (ada, grace))
    heading(friend, f"{ada.name} leads, {score:,} to your 0")
    expect(friend.get_by_role("button", name="Close the spare")).to_have_count(0)
    inspect(friend, "waiting-behind")
    press(host, "Close the spare seats")
    press(host, "Close them")
    heading(friend, f"{ada.name} wins")


def test_nobody_is_invited_to_a_kept_seat_or_to_an_erased_hosts_race(stack, visit, person):
    ada, grace = person(stack), person(stack)
    live, anytime = (ada.create(invite=[grace.id], pace=pace) for pace in ("live", "anytime"))
    page = visit(f"{stack.url}/m/{live}")
    heading(page, "Waiting for the start")
    expect(page.locator("main").get_by_text(re.compile("Join|Take a seat|Share"))).to_have_count(0)
    assert "challenges you" not in ada.http.get(f"{stack.url}/m/{live}").text
    follow(page, f"/m/{anytime}")
    await_toast(page, "kept for others")
    follow(page, f"/m/{ada.create()}")
    heading(page, "challenges you")
    ada.http.delete("/me")
    heading(page, "called off")


@pytest.mark.long
def test_the_track_runs_while_an_idle_seat_holds_the_boards_and_tv_moves_on(
    new_stack, visit, person
):
    stack = new_stack(now=START)
    players = [person(stack, name) for name in ("Ada", "Idle", "Grace", "Alan")]

    def race(host, guest):
        match_id = host.create(view="fair", listed=True)
        guest.join(match_id)
        stack.skip_countdown()
        wait_until(lambda: host.match(match_id)["status"] == "playing")
        wait_until(lambda: match_id in [each["id"] for each in host.get("/live")["matches"]])
        return match_id

    first = race(*players[:2])
    tv = visit(f"{stack.url}/tv", viewport=DESKTOP)
    press(tv, "Next")
    await_toast(tv, "No other race is on")
    score = players[0].drop(first, 30)["score"]
    expect(tv.locator(".lanes > li").first).to_contain_text(f"{score:,}30 left")
    expect(tv.locator(".lead")).to_contain_text(f"leads by {score:,}")
    assert "?" not in tv.locator(".race").inner_text()
    inspect(tv, "tv-track")

    race(*players[2:])
    for name in ("Grace", "Ada"):
        press(tv, "Next")
        expect(tv.locator(".lanes")).to_contain_text(name)
    stack.advance(20)
    expect(tv.locator(".lanes")).to_contain_text("Grace")
