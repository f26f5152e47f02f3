"""A host's phone, and the club's page between evenings."""

import re
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.looks import inspect
from tests.browser.night import REFUSALS, SUIT_SPELL, UNSAID, Night, card_says, choose, table_rows
from tests.browser.play import await_letter, follow, heading, press
from tests.support.stack import wait_until


def test_one_tap_makes_the_guest_the_club_and_a_lobby_and_a_second_reuses_them(stack, visit):
    page = visit(stack.url)
    press(page, "Host a game night")
    card_says(page, "The lobby is open")
    address = page.url
    expect(page.get_by_role("button", name="Start round 1")).to_be_disabled()
    expect(page.locator(".plan li")).to_contain_text(["Easy", "Suit Spell", "Hard"])
    wait_until(lambda: page.get_by_alt_text("QR code").evaluate("(image) => image.naturalWidth"))
    inspect(page, "club-hosting")

    follow(page, "/")
    expect(page.locator(".own-clubs")).to_contain_text("The lobby is open")
    press(page, "Host a game night")
    card_says(page, "The lobby is open")
    [club] = page.request.get(f"{stack.url}/api/v1/me/clubs").json()["clubs"]
    assert (page.url, len(club["tournaments"])) == (address, 1)


def test_phones_carry_over_when_the_host_changes_the_lobby(stack, visit, person):
    night = Night(stack, person(stack))
    night.open(UNSAID, UNSAID)
    player = person(stack)
    night.admit(player)
    phone, host = visit(night.url, player), visit(night.url, night.host)
    card_says(phone, "You're in!")

    def change(clock):
        press(host, "Change the plan")
        host.get_by_label("Clock of round 1").select_option(clock)
        press(host, "Save")
        expect(host.locator(".plan li").first).to_contain_text(clock)

    change("0:30")
    expect(phone.locator(".plan li").first).to_contain_text("0:30")
    card_says(phone, "You're in!")

    follow(phone, "/rules")
    change("1:00")
    change("1:30")
    follow(phone, f"/c/{night.club['code']}")
    card_says(phone, "You're in!")
    [lobby] = night.host.get(night.path)["tournaments"]
    assert (lobby["players"], lobby["rounds"][0]["clock_s"]) == (1, 90)


@pytest.mark.long
def test_a_schedule_is_made_in_the_devices_zone_and_can_be_stopped(stack, visit, person):
    night = Night(stack, person(stack))
    page = visit(night.url, night.host, timezone_id="Asia/Kolkata", tolerate=REFUSALS)
    press(page, "Plan one")
    for _ in range(9):
        press(page, "Add a round")
    expect(page.get_by_role("button", name="Add a round")).to_have_count(0)
    press(page, "Remove round 12")
    choose(page, "At a set time")
    page.get_by_label("Date and time").fill("2027-03-01T19:00")
    page.get_by_label("Repeat").select_option("weekly")
    press(page, "Make the tournament")
    expect(page.locator("dialog .error")).not_to_be_empty()
    inspect(page, "club-plan")
    page.get_by_label("Date and time").fill("2027-03-17T19:00")
    press(page, "Make the tournament")
    card_says(page, re.compile(r"Mar 17, 2027, 7:00\sPM, and repeats weekly"))
    [made] = night.host.get(night.path)["tournaments"]
    assert (made["starts_at"], len(made["rounds"])) == ("2027-03-17T13:30:00Z", 11)
    with page.expect_download() as calendar:
        page.get_by_role("link", name="Add to calendar").click()
    assert "BEGIN:VEVENT" in calendar.value.path().read_text()

    press(page, "Change the plan")
    press(page, "Remove round 11")
    press(page, "Save")
    expect(page.locator(".plan li")).to_have_count(10)
    [changed] = night.host.get(night.path)["tournaments"]
    assert (changed["starts_at"], changed["repeat"]) == (made["starts_at"], "weekly")

    press(page, "Call it off")
    press(page, "Yes, call it off")
    card_says(page, "Mar 24, 2027")
    press(page, "Stop the repeat")
    press(page, "Yes, stop it")
    expect(page.locator(".evening .banner")).not_to_contain_text("repeats")
    press(page, "Call it off")
    press(page, "Yes, call it off")
    card_says(page, "A host called it off")
    assert night.host.get(night.path)["tournaments"] == []


@pytest.mark.long
def test_a_host_who_plays_runs_the_round_from_their_board(stack, visit, person):
    night = Night(stack, person(stack))
    night.open(UNSAID, UNSAID)
    rude, removed = person(stack, "Rude Rex"), person(stack, "Gone Gil")
    night.admit(rude, removed)
    host = visit(night.url, night.host)
    phone = visit(night.url, removed, tolerate=REFUSALS)
    press(host, "Rude Rex")
    press(host, "Hide the name")
    expect(phone.locator(".arrivals")).not_to_contain_text("Rude Rex")
    press(host, "I'm playing too")
    card_says(host, "You're in!")
    press(host, "Start round 1")
    night.skip_countdown(1)
    await_letter(phone)
    night.play(rude)

    for name in ("Menu", "Players", "Manage Gone Gil", "Remove from the club"):
        press(host, name)
    host.get_by_role("button", name="Remove", exact=True).click()
    heading(phone, "You're no longer in this club")
    for name in ("Cut the round short", "Cut it short"):
        press(host, name)
    expect(host.locator(".clock")).to_contain_text("0:")
    night.run_out_the_clock()
    press(host, "End the tournament")
    press(host, "Yes, end it")
    card_says(host, "A host ended it after 1 round of 2")
    assert len(table_rows(host)) == 2
    press(host, "Run it again")
    card_says(host, "You're in!")

    choose(host, "Members")
    press(host, "Let back in")
    expect(host.get_by_role("heading", name="Removed")).to_be_hidden()
    night.id = None
    night.admit(removed)


@pytest.mark.long
def test_a_club_is_made_set_up_handed_on_and_left(stack, visit, person):
    owner, heir = person(stack), person(stack)
    page = visit(stack.url, owner, tolerate=REFUSALS)
    press(page, "Make a club")
    page.get_by_label("Club name").fill("Tuesdays")
    press(page, "Make it")
    heading(page, "Tuesdays")
    night = Night(stack, owner, owner.get("/me/clubs")["clubs"][0])
    night.open(UNSAID)
    night.admit(heir)
    press(page, "Applause")

    press(page, "Club settings")
    page.get_by_label("Club name").fill("Fridays")
    press(page, "Save")
    heading(page, "Fridays")
    page.get_by_label("emoji reactions").uncheck()
    expect(page.locator(".reaction-bar")).to_be_hidden()
    inspect(page, "club-settings")
    press(page, "Replace the screen key")
    press(page, "Replace it")
    expect(page.locator("dialog")).to_have_count(0)
    key = owner.get(night.path)["screen_key"]
    assert key != night.club["screen_key"]
    press(page, "Big screen")
    link = f"{stack.url}/c/{night.club['id']}/overlay?key={key}"
    expect(page.get_by_label("Link to the overlay")).to_have_value(link)
    expect(page.locator("dialog")).to_contain_text(f"{key[:4]} {key[4:8]} ")
    inspect(page, "club-big-screen")
    press(page, "Close")

    choose(page, "Members")
    for name in (f"Manage {heir.name}", "Hand the club on", "Hand it on"):
        press(page, name)
    expect(page.locator(".people li").filter(has_text=heir.name)).to_contain_text("Owner")
    inspect(page, "club-members")
    press(page, "Leave the club")
    press(page, "Leave the club")
    heading(page, "Same letters")
    assert owner.get("/me/clubs")["clubs"] == []


@pytest.mark.long
def test_the_next_day_has_the_season_the_past_and_the_dailies(new_stack, visit, person):
    stack = new_stack()
    night = Night(stack, person(stack))
    night.open(SUIT_SPELL)
    players = [night.host, person(stack)]
    night.admit(*players)
    night.start(1)
    for player in players:
        night.play(player)
        player.drop(player.create(mode="daily", level="easy"))
    night.await_status("finished")
    ends_at = datetime.fromisoformat(night.host.get("/today")["ends_at"])
    stack.set_time(ends_at + timedelta(hours=12))

    page = visit(night.url, night.host)
    expect(page.get_by_role("heading", name="Nothing is on just now")).to_be_visible()
    press(page, "Previous day")
    assert len(table_rows(page, "Unsaid · Easy")) == 2
    inspect(page, "club-today")
    page.get_by_role("link", name="beside yours").click()
    expect(page.locator(".seat-head bdi")).to_have_text([each.name for each in players])

    follow(page, f"/c/{night.club['code']}?tab=season")
    assert [row[2] for row in table_rows(page, "Season table")] == ["100", "100"]
    inspect(page, "club-season")
    with page.expect_download() as table:
        page.get_by_role("link", name="CSV").click()
    assert night.host.name in table.value.path().read_text()
    press(page, "New season")
    press(page, "Start a new season")
    expect(page.get_by_text("No points yet")).to_be_visible()
    press(page, "Previous season")
    assert len(table_rows(page, "Season table")) == 2

    choose(page, "Past")
    page.locator(".match-list a").click()
    card_says(page, "You share first place!")
    expect(page.locator(".reaction-bar")).to_be_hidden()
    press(page, "Run it again")
    expect(page).to_have_url(night.url)
    card_says(page, "You're in!")
