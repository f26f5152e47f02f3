"""Pages that are open as the day ends."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.browser.looks import inspect
from tests.browser.night import Night
from tests.browser.play import best_plays, heading, own_seat, press

pytestmark = pytest.mark.long

MIDNIGHT = datetime(2027, 3, 11, tzinfo=ZoneInfo("America/New_York"))


def wake(*pages):
    """A page learns of a moved clock as it would of a night's sleep."""
    for page in pages:
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def test_both_dailies_warn_and_then_have_an_hour_more(new_stack, visit, person):
    stack = new_stack(now=MIDNIGHT - timedelta(minutes=30))
    player = person(stack)
    match_id = player.create("suit_spell", "daily")
    plays = best_plays(player.match(match_id)["deal"])
    cards = visit(f"{stack.url}/daily/suit_spell", player, timezone_id="America/New_York")
    letters = visit(f"{stack.url}/m/{player.create(mode='daily')}", player)
    expect(cards.locator(".day-tabs [aria-current]")).to_have_text("Today")
    expect(cards.locator(".alerts p")).to_be_empty()

    stack.set_time(MIDNIGHT - timedelta(minutes=10))
    for page in (cards, letters):
        expect(page.locator(".alerts")).to_contain_text("You then have 1 hour to finish")
    inspect(cards, "day-ending")
    inspect(letters, "day-ending-unsaid")
    stack.set_time(MIDNIGHT + timedelta(minutes=20))
    for page in (cards, letters):
        expect(page.locator(".alerts")).to_contain_text("The day has ended. This game counts for")
    expect(cards).to_have_url(f"{stack.url}/m/{match_id}")

    cards.keyboard.type("".join(str(card + 1) for card in plays[-1].cards) + "\n")
    own_seat(cards, match_id, 1)
    press(cards, "Done")
    press(cards, "Lock it")
    expect(cards.locator(".figure", has_text="Streak")).to_have_text("Streak1")
    expect(cards.locator(".standings .own")).to_contain_text(player.name)
    expect(cards.locator(".locked")).to_contain_text("comes out on Mar 11, 2027, 1:00")
    expect(cards.locator(".standings")).to_contain_text("replays come out on Mar 11")
    expect(cards.get_by_role("link", name="Replay")).to_have_count(0)
    inspect(cards, "daily-result")

    stack.set_time(MIDNIGHT + timedelta(minutes=61))
    expect(cards.locator(".answer")).to_contain_text(plays[0].word)
    expect(cards.get_by_role("link", name="Replay")).to_have_count(2)


def test_boards_and_cards_turn_to_the_new_day(new_stack, visit, person):
    stack = new_stack(now=MIDNIGHT - timedelta(minutes=30))
    player = person(stack)
    night = Night(stack, player)
    match_id = player.create(mode="daily")
    player.drop(match_id, 1)
    player.move(match_id, "resign")
    player.await_listed(match_id, "over")
    board = visit(f"{stack.url}/leaderboards?game=unsaid&mode=daily", player)
    others = [visit(url, player) for url in (stack.url, f"{stack.url}/daily/unsaid")]
    club = visit(f"{night.url}?tab=today", player)
    expect(board.locator(".standings .name")).to_have_text(player.name)
    player.http.patch("/me", json={"name": "Renamed"}).raise_for_status()
    expect(board.locator(".standings .name")).to_have_text("Renamed")
    expect(club.locator(".ranks")).to_have_count(1)
    heading(others[1], "Unsaid Daily")

    # The board is left to notice by itself.
    stack.set_time(MIDNIGHT - timedelta(seconds=2))
    wake(board)
    expect(board.get_by_label("Day", exact=True)).to_have_value("2027-03-11")
    expect(board.locator(".standings")).to_contain_text("Nobody here yet")
    wake(club, *others)
    expect(club.locator(".ranks")).to_have_count(0)
    for page in others:
        expect(page.locator("main")).to_contain_text(" 11, 2027")
