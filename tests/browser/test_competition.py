"""Quick match, bots, watching, replays, leaderboards and profiles."""

import json
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.looks import inspect
from tests.browser.play import (
    await_board,
    await_letter,
    best_plays,
    follow,
    heading,
    match_id_of,
    own_match,
    press,
    skip_countdown,
    type_drops,
)
from tests.support.stack import wait_until


@pytest.mark.long
def test_a_quick_match_is_rated_listed_and_shown_on_tv(new_stack, visit, person):
    stack = new_stack()
    player, rival = person(stack, "Ada"), person(stack, "Grace")
    tv = visit(f"{stack.url}/watch")
    expect(tv.get_by_text("No public race is on")).to_be_visible()
    inspect(tv, "watch-empty")
    tv.get_by_role("link", name="Wordrace TV").click()
    heading(tv, "Between races")
    inspect(tv, "tv-idle")

    page = visit(stack.url, player)
    press(page, "Quick match")
    heading(page, "Looking for a rival")
    other = visit(stack.url, rival)
    press(other, "Quick match")
    match_id = match_id_of(page)
    skip_countdown(stack, page, match_id)
    await_letter(page)
    await_letter(other)
    expect(tv.locator(".seat .name")).to_have_count(2)
    follow(other, "/watch")
    expect(other.locator(".match-list li")).to_contain_text(["Ada"])
    inspect(other, "watch")

    # The clock ends it, since a newcomer's forfeit would earn the winner nothing.
    rival.move(match_id, "drop", column=0)
    player.drop(match_id)
    stack.advance(241)
    following = rival.create(listed=True, bots=["novice"])
    heading(page, "You win!")
    change = player.seat(match_id)["rating_change"]
    expect(page.locator(".rating-change").first).to_contain_text(f"+{change}")
    inspect(page, "result-rated")

    wait_until(lambda: player.get(f"/players/{player.id}/versus/{rival.id}")["wins"])
    rival.await_listed(match_id, "over")
    rival.await_listed(following, "open")
    page.get_by_role("link", name="Grace").first.click()
    expect(page.locator(".figure", has_text="You won")).to_have_text("You won1")
    expect(page.locator(".match-list")).to_contain_text("Ada")
    inspect(page, "profile")
    follow(other, "/games")
    expect(other.locator(f"main a[href='/m/{following}']")).to_contain_text("Your turn")
    press(other, "Dismiss")
    expect(other.locator(f"a[href='/m/{match_id}']")).to_contain_text("2nd")
    inspect(other, "my-games")
    follow(page, "/leaderboards?mode=ratings")
    expect(page.locator(".standings .name")).to_have_text(["Ada", "Grace"])
    inspect(page, "ratings")
    expect(tv.locator(".seat .tag")).to_have_text("Bot")


def test_a_lone_player_can_cancel_or_take_the_bot_that_is_offered(stack, visit):
    page = visit(stack.url)
    page.get_by_label("Suit Spell").check()
    press(page, "Quick match")
    first = match_id_of(page)
    expect(page.get_by_role("timer")).to_be_visible()
    expect(page.get_by_role("button", name="Race a bot")).to_have_count(0)
    press(page, "Cancel")
    heading(page, "Same letters")
    assert own_match(page, first)["status"] == "cancelled"

    press(page, "Quick match")
    heading(page, "Looking for a rival")
    stack.advance(10)
    page.reload()
    expect(page.get_by_role("button", name="Race a bot")).to_be_visible()
    inspect(page, "quick-match")
    press(page, "Race a bot")
    expect(page.locator(".seat .tag")).to_have_text("Bot")
    skip_countdown(stack, page, match_id_of(page))
    expect(page.locator(".hand button")).to_have_count(7)

    follow(page, "/")
    page.get_by_label("Unsaid").check()
    press(page, "Race a bot")
    match_id = match_id_of(page)
    skip_countdown(stack, page, match_id)
    type_drops(page, match_id, 2)
    # The bot has had its time to think.
    stack.advance(10)
    expect(page.locator(".seat .well [data-column]").first).to_be_attached()
    stack.advance(240)
    expect(page.locator(".finish li")).to_have_count(2)


def test_a_replay_equals_the_live_match_wherever_it_is_scrubbed_to(stack, visit, person):
    player, rival = person(stack), person(stack)
    match_id = player.create(pace="anytime")
    page = visit(f"{stack.url}/m/{match_id}/replay")
    heading(page, "No replay yet")
    boards = [[""] * 7] + [player.drop(match_id, 1)["columns"] for _ in range(30)]
    player.move(match_id, "resign")
    rival.join(match_id)
    for number in range(35):
        rival.post(
            f"/matches/{match_id}/moves", {"n": number, "type": "drop", "column": number % 7}
        )
    rival.move(match_id, "resign")
    steps = player.get(f"/matches/{match_id}/replay")["steps"]

    def shows(at):
        drops = [s for s in steps[:at] if s["change"]["seat"] == 0 and s["move"]["type"] == "drop"]
        await_board(page, boards[len(drops)], "[data-seat='0']")

    page.reload()
    slider = page.get_by_role("slider")
    for at in (40, 3, len(steps), 0, 21, 22, 21):
        slider.fill(str(at))
        shows(at)
    expect(page).to_have_url(re.compile(r"at=21$"))
    page.reload()
    shows(21)
    inspect(page, "replay")
    for _ in range(2):
        slider.fill(str(len(steps) - 8))
        press(page, re.compile("^Play$"))
        expect(slider).to_have_value(str(len(steps)))
        shows(len(steps))

    missed = [step["missed"] for step in steps if step["missed"]]
    worst = max(missed, key=lambda miss: miss["points"] - miss["got"])
    expect(page.locator(".missed li", has_text=worst["words"][0]).first).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the record").click()
    assert json.loads(Path(download.value.path()).read_text())["id"] == match_id


def test_a_leaderboard_pages_finds_me_and_keeps_past_dailies(new_stack, visit, person):
    stack = new_stack(now=datetime(2027, 2, 3, 17, tzinfo=UTC))
    people = [person(stack) for _ in range(24)]
    cards = None
    for each in people:
        match_id = each.create("suit_spell", "daily")
        cards = cards or best_plays(each.match(match_id)["deal"])[0].cards
        each.move(match_id, "play", cards=cards)
    names = [each.name for each in people]
    page = visit(f"{stack.url}/leaderboards", people[-1])
    page.get_by_role("link", name="Suit Spell").click()
    # The address changes first, while the tabs still lead to the other game's boards.
    expect(page.get_by_role("link", name="Suit Spell")).to_have_attribute("aria-current", "true")
    page.get_by_role("link", name="Daily").click()
    rows = page.locator(".standings .name")
    expect(rows).to_have_text([*names[:20], names[-1]])
    inspect(page, "leaderboard")
    page.get_by_role("link", name="Next page").click()
    expect(rows).to_have_text(names[20:])
    page.go_back()
    page.get_by_role("link", name="Around me").click()
    expect(page.locator(".own .rank")).to_have_text("24")

    stack.advance(2 * 86400)
    follow(page, "/leaderboards?game=suit_spell&mode=daily")
    expect(page.get_by_text("Nobody here yet")).to_be_visible()
    page.get_by_label("Day", exact=True).fill("2027-02-03")
    press(page, "Show")
    expect(rows).to_have_text([*names[:20], names[-1]])
    page.get_by_role("link", name="Week").click()
    expect(page.get_by_role("link", name="Week")).to_have_attribute("aria-current", "true")
    expect(rows).to_have_text([*names[:20], names[-1]])


def test_unknown_expired_and_withdrawn_matches_each_say_so(stack, visit, person):
    player = person(stack)
    page = visit(f"{stack.url}/m/nosuchmatch", player, tolerate=["status of 404"])
    heading(page, "No such match")
    inspect(page, "unknown-match")
    assert page.goto(f"{stack.url}/no/such/page").status == 404
    heading(page, "Page not found")
    inspect(page, "not-found")

    follow(page, f"/m/{player.create()}")
    called_off = page.url
    press(page, "Call it off")
    heading(page, "Same letters")
    follow(page, called_off)
    heading(page, "called off")
    press(page, "Start a new race")
    heading(page, "Invite a friend")
    stack.advance(3601)
    heading(page, "This invitation has expired")
    inspect(page, "expired")
