"""Suit Spell: Today, the Archive and challenges."""

import itertools
import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.browser.looks import inspect
from tests.browser.play import (
    await_toast,
    best_plays,
    follow,
    heading,
    match_id_of,
    own_seat,
    press,
    skip_countdown,
    tap_cards,
)

NEW_YORK = ZoneInfo("America/New_York")


def todays(player):
    match = player.post("/matches", {"game": "suit_spell", "mode": "daily"})
    return match["id"], match["deal"], best_plays(match["deal"])


def spelt(deal, cards):
    return "".join(deal[index]["letter"] for index in cards)


def await_deal(page, deal):
    expect(page.locator(".hand b")).to_have_text([card["letter"] for card in deal])


def test_today_is_played_to_its_locked_screen_and_shared_without_spoilers(stack, visit, person):
    player = person(stack)
    match_id, deal, plays = todays(player)
    best, words = plays[0], {play.word for play in plays}
    page = visit(
        f"{stack.url}/daily/suit_spell", player, permissions=["clipboard-read", "clipboard-write"]
    )
    await_deal(page, deal)

    nonsense = next(c for c in itertools.permutations(range(7), 4) if spelt(deal, c) not in words)
    tap_cards(page, nonsense)
    expect(page.locator(".readout")).to_contain_text("Not a word")
    press(page, re.compile("^Play$"))
    page.locator(".rail button").first.click()
    expect(page.locator(".readout strong")).to_have_text(spelt(deal, nonsense[1:]))
    page.locator(".rail .space").last.click()
    expect(page.locator(".readout strong")).to_have_text(spelt(deal, nonsense[1:3]))
    press(page, "Clear")

    tap_cards(page, plays[-1].cards)
    page.get_by_role("button", name="Play", exact=True).dblclick()
    expect(page.locator(".plays .made")).to_contain_text([plays[-1].word])
    tap_cards(page, best.cards)
    expect(page.locator(".readout > b")).to_have_text(str(best.score))
    inspect(page, "suit-spell")
    assert player.seat(match_id)["plays_left"] == 2

    press(page, "Vowels")
    expect(page.get_by_role("dialog")).to_contain_text("takes 1 point off")
    inspect(page, "suit-spell-hint")
    press(page, "Take it for 1")
    expect(page.locator(".readout > b")).to_have_text(str(best.score - 1))
    page.reload()
    vowels = sum(map(best.word.count, "AEIOU"))
    expect(page.locator(".hint-given")).to_have_text(f"Vowels: {vowels}")

    page.keyboard.type("".join(str(index + 1) for index in best.cards) + "\n")
    page.keyboard.type(plays[-2].word.lower() + "\n")
    heading(page, f"You scored {best.score - 1}")
    expect(page.locator(".locked .card b")).to_have_text(list(best.word))
    expect(page.locator(".figure", has_text="Maximum")).to_have_text(f"Maximum{best.score}")
    expect(page.locator(".figure", has_text="Streak")).to_have_text("Streak1")
    inspect(page, "suit-spell-locked")

    press(page, "Share")
    await_toast(page, "Copied")
    title, *lines, url = page.evaluate("navigator.clipboard.readText()").splitlines()
    assert title.startswith("Wordrace: Suit Spell")
    assert url == f"{stack.url}/daily/suit_spell?date=2027-03-10"
    assert re.fullmatch(r"\d+% of the best with 1 hint(\n[🟩⬜]{5}){3}", "\n".join(lines))


def test_an_archive_deal_counts_in_the_statistics_and_not_in_the_streak(stack, visit):
    page = visit(f"{stack.url}/archive")
    expect(page.get_by_role("button", name="Mar 10")).to_be_visible()
    expect(page.get_by_role("button", name="Mar 11")).to_have_count(0)
    page.get_by_role("link", name="Earlier month").click()
    press(page, "Feb 14")
    match_id = match_id_of(page)
    expect(page.locator(".hand button")).to_have_count(7)
    best = best_plays(page.request.get(f"{stack.url}/api/v1/matches/{match_id}").json()["deal"])[0]
    press(page, "Max score")
    press(page, "Take it for 3")
    expect(page.locator(".hint-given")).to_have_text(f"Max score: {best.score}")
    tap_cards(page, best.cards)
    press(page, re.compile("^Play$"))
    press(page, "Done")
    press(page, "Lock it")
    heading(page, f"You scored {best.score - 3}")
    expect(page.locator(".figure", has_text="Played")).to_have_text("Played1")
    expect(page.locator(".figure", has_text="Streak")).to_have_text("Streak0")
    page.go_back()
    expect(page.locator("[data-date='2027-02-14']")).to_have_text(
        f"Feb 14, scored {best.score - 3}"
    )
    inspect(page, "archive")


def test_a_browser_in_tokyo_with_its_clock_moved_gets_new_yorks_day(new_stack, visit, person):
    eve = datetime(2026, 10, 31, 23, 59, tzinfo=NEW_YORK)
    stack = new_stack(now=eve - timedelta(hours=1))
    player = person(stack)
    page = visit(
        f"{stack.url}/rules",
        player,
        timezone_id="Asia/Tokyo",
        before=lambda page: page.clock.set_system_time(eve + timedelta(days=3)),
    )
    deals = []
    # The clocks go back on November 1, which makes that day 25 hours long.
    for streak, (day, moment) in enumerate(
        [
            ("Oct 31", eve - timedelta(minutes=10)),
            ("Nov 1", datetime(2026, 11, 1, 23, 30, tzinfo=NEW_YORK)),
            ("Nov 2", datetime(2026, 11, 2, 0, 1, tzinfo=NEW_YORK)),
        ],
        start=1,
    ):
        stack.set_time(moment)
        match_id, deal, plays = todays(player)
        deals.append(str(deal))
        follow(page, "/daily/suit_spell")
        await_deal(page, deal)
        expect(page.locator(".lead")).to_contain_text(f"{day}, 2026")
        page.keyboard.type(plays[0].word.lower() + "\n")
        own_seat(page, match_id, 1)
        player.move(match_id, "done")
        expect(page.locator(".figure", has_text="Streak")).to_have_text(f"Streak{streak}")
    assert len(set(deals)) == 3

    tomorrow = {"game": "suit_spell", "mode": "daily", "date": "2026-11-03"}
    assert player.http.post("/matches", json=tomorrow).is_client_error
    follow(page, "/archive?month=2026-11")
    expect(page.locator(".calendar button")).to_have_count(2)
    page.goto(f"{stack.url}/m/{player.create(pace='anytime', clock_s=600)}")
    expect(page.locator(".clock")).to_have_text(re.compile(r"10:00|9:\d\d"))


def test_a_challenge_hides_the_words_until_the_end(stack, visit, person):
    player, rival = person(stack), person(stack)
    match_id = player.create("suit_spell", seats=3)
    page = visit(f"{stack.url}/m/{match_id}", player)
    watcher = visit(f"{stack.url}/m/{match_id}?watch")
    heading(page, "Invite a friend")
    rival.join(match_id)
    expect(page.locator(".grid-list")).to_contain_text(rival.name)
    press(page, "Start with 2")
    skip_countdown(stack, page, match_id)
    deal = rival.match(match_id)["deal"]
    plays = best_plays(deal)
    await_deal(page, deal)

    rival.move(match_id, "play", cards=plays[-1].cards)
    for viewer in (page, watcher):
        expect(viewer.locator("[data-seat='1'] .face-down")).to_have_count(1)
    tap_cards(page, plays[0].cards)
    press(page, re.compile("^Play$"))
    expect(watcher.locator(".face-down")).to_have_count(2)
    inspect(watcher, "suit-spell-watched")
    press(page, "Done")
    press(page, "Lock it")
    expect(page.locator(".seat-score")).to_have_text(str(plays[-1].score))
    inspect(page, "suit-spell-waiting")

    rival.move(match_id, "done")
    heading(page, "You win!")
    heading(watcher, f"{player.name} wins")
    expect(watcher.locator(".locked .card b")).to_have_text(list(plays[0].word))
    watcher.get_by_role("link", name="Replay", exact=True).click()
    watcher.get_by_role("slider").press("End")
    expect(watcher.locator(".plays .made strong")).to_have_text([plays[0].word, plays[-1].word])
    inspect(watcher, "suit-spell-replay")
