"""What a player is told of a held score, a ban, a rating that stays put and a busy server."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import START
from tests.browser.looks import inspect
from tests.browser.moderating import act, appoint, case_of, endless_score, tap
from tests.browser.night import REFUSALS, Night
from tests.browser.play import (
    await_board,
    await_letter,
    await_toast,
    best_plays,
    follow,
    heading,
    own_seat,
    press,
    skip_countdown,
)
from tests.support.stack import wait_until

pytestmark = pytest.mark.long


def refuse(code, detail):
    body = json.dumps({"status": 429, "code": code, "detail": detail})
    return lambda route: route.fulfill(
        status=429, content_type="application/problem+json", body=body
    )


def test_a_held_score_is_explained_and_then_released(new_stack, visit, person):
    stack = new_stack(now=START, env={"WORDRACE_RATE_LIMITS": "on"})
    player, moderator = person(stack, "Speedy"), appoint(stack, person(stack, "Ada"))
    night = Night(stack, player)
    match_id = player.create("suit_spell", "daily")
    cards = best_plays(player.match(match_id)["deal"])[0].cards
    stack.advance(-60)  # However slow the machine is, the play takes no time.
    player.move(match_id, "play", cards=cards)
    stack.advance(60)
    page = visit(f"{stack.url}/m/{match_id}", player)
    expect(page.locator(".alerts")).to_contain_text("held off the leaderboards")
    inspect(page, "held-in-play")
    player.move(match_id, "done")
    expect(page.locator(".review")).to_contain_text("held for review")
    expect(page.locator(".not-ranked")).to_contain_text("while it is held")
    expect(page.locator(".standings")).to_contain_text("Nobody here yet")
    inspect(page, "held")

    wait_until(lambda: moderator.get("/admin/held")["total"])
    desk = visit(f"{stack.url}/admin", moderator)
    desk.get_by_role("link", name="Held (1)").click()
    case = case_of(desk, "Speedy")
    expect(case.locator(".featured")).to_contain_text("100%")
    expect(case).to_contain_text("The replay comes out on Mar 11")
    inspect(desk, "admin-held")
    tap(case, "Unrank")
    expect(page.locator(".review")).to_contain_text("Your score is off the leaderboards")
    tap(case, "Undo")
    expect(page.locator(".review")).to_contain_text("held for review")
    tap(case, "Release")
    expect(desk.locator("main h2")).to_have_text("0 held scores")
    inspect(desk, "admin-released")
    expect(page.locator(".review")).to_contain_text("Your score counts")
    expect(page.locator(".not-ranked")).to_have_count(0)
    expect(page.locator(".standings .own .taken")).to_be_visible()
    follow(page, f"/c/{night.club['code']}?tab=today")
    expect(page.get_by_role("columnheader", name="Time")).to_be_visible()
    inspect(page, "club-today-timed")
    watcher = visit(f"{stack.url}/leaderboards?game=suit_spell&mode=daily")
    expect(watcher.locator(".standings .taken")).to_be_visible()
    inspect(watcher, "board-timed")


def test_a_banned_player_is_told_why_and_can_export_and_erase(stack, visit, person):
    player, moderator = person(stack), appoint(stack, person(stack))
    match_id = endless_score(player, 3)
    page = visit(stack.url, player, tolerate=REFUSALS)
    expect(page.locator("#whoami")).to_have_text(player.name)
    act(moderator, "ban", player_id=player.id, reason="Abuse in names.")
    heading(page, "You're banned")
    expect(page.locator("main")).to_contain_text("Abuse in names.")
    inspect(page, "banned-notice")
    page.reload()
    expect(page.locator("#ban")).to_contain_text("Abuse in names.")
    inspect(page, "banned-home")
    press(page, "Quick match")
    await_toast(page, "Abuse in names.")
    follow(page, "/daily/suit_spell")
    heading(page, "You're banned")

    page.get_by_role("link", name="Export or erase my data").click()
    heading(page, "Settings")
    expect(page.locator("main")).to_contain_text("Abuse in names.")
    inspect(page, "banned-settings")
    with page.expect_download() as download:
        page.get_by_role("link", name="Export my data").click()
    exported = Path(download.value.path()).read_text()
    assert player.id in exported
    assert match_id in exported
    press(page, "Erase me")
    press(page, "Erase me for good")
    await_toast(page, "You have been erased")
    expect(page.locator("#ban")).to_be_hidden()
    assert moderator.get(f"/admin/players/{player.id}")["player"]["erased"]


def test_a_third_race_in_a_day_against_one_rival_says_that_it_moves_no_rating(
    new_stack, visit, person
):
    stack = new_stack(now=START)
    player, rival = person(stack, "Ada"), person(stack, "Grace")
    page = visit(stack.url, player)

    def pair():
        table = {"game": "unsaid", "level": "easy"}
        match_id = player.post("/quick-match", table)["id"]
        follow(page, f"/m/{match_id}")
        heading(page, "Looking for a rival")
        rival.post("/quick-match", table)
        skip_countdown(stack, page, match_id)
        await_letter(page)
        return match_id

    def run_out(match_id):
        for each in (player, rival):
            each.drop(match_id, 5)
        stack.advance(241)
        expect(page.locator(".finish li")).to_have_count(2)

    for _ in range(2):
        run_out(pair())
        expect(page.locator(".rating-change")).to_have_count(2)
        expect(page.locator(".rating-note")).to_have_count(0)
    match_id = pair()
    expect(page.locator(".alerts")).to_contain_text("No rating moves")
    inspect(page, "met-twice-race")
    run_out(match_id)
    expect(page.locator(".rating-note")).to_contain_text("two rated races today")
    expect(page.locator(".rating-change")).to_have_count(0)

    follow(page, "/rules?topic=races")
    expect(page.locator("main")).to_contain_text("five races against at least three rivals")
    inspect(page, "rules-races")


def test_a_refused_hint_is_explained_and_the_drops_behind_it_are_made(stack, visit, person):
    player = person(stack)
    match_id = player.create(mode="endless")
    hints = player.seat(match_id)["hints"]
    held_back = []

    def be_busy(socket):
        """It refuses the hint only once two drops have been sent behind it."""
        server = socket.connect_to_server()

        def relay(frame):
            if json.loads(frame)["type"] == "ping" or len(held_back) == 3:
                server.send(frame)
                return
            held_back.append(frame)
            if len(held_back) == 3:
                error = {"type": "error", "n": 0, "code": "rate_limited", "detail": "Busy."}
                socket.send(json.dumps(error))
                for later in held_back[1:]:
                    server.send(later)

        socket.on_message(relay)

    page = visit(
        f"{stack.url}/m/{match_id}",
        player,
        before=lambda page: page.route_web_socket("**/matches/*/ws", be_busy),
    )
    await_letter(page)
    page.keyboard.type("t17")
    await_toast(page, "too busy for a hint")
    seat = own_seat(page, match_id, 2)
    assert ([len(column) for column in seat["columns"]], seat["hints"]) == (
        [1, 0, 0, 0, 0, 0, 1],
        hints,
    )
    await_board(page, seat["columns"])
    page.keyboard.type("t")
    expect(page.locator("[data-hinted]")).to_have_count(1)


def test_a_busy_servers_refusals_are_shown_and_a_replay_is_asked_for_again(stack, visit, person):
    player = person(stack)
    match_id = endless_score(player, 3)
    page = visit(stack.url, player, tolerate=REFUSALS)
    page.route("**/replay", refuse("rate_limited", "Busy."), times=2)
    follow(page, f"/m/{match_id}/replay")
    heading(page, "Replay:")

    page.route("**/api/v1/matches", refuse("storage_limit", "No more today."), times=1)
    follow(page, "/daily/suit_spell")
    expect(page.locator("main")).to_contain_text("No more today.")
    page.route("**/api/v1/matches", refuse("rate_limited", "Too many deals."), times=1)
    follow(page, "/daily/suit_spell")
    expect(page.locator("main")).to_contain_text("Too many deals.")
    press(page, "Try again")
    expect(page.locator(".hand button")).to_have_count(7)

    follow(page, "/")
    press(page, "Quick match")
    heading(page, "Looking for a rival")
    stack.advance(10)
    page.reload()
    page.route("**/api/v1/matches", refuse("bots_busy", "The bots are all racing."), times=1)
    press(page, "Race a bot")
    await_toast(page, "The bots are all racing.")
    heading(page, "Looking for a rival")
    press(page, "Cancel")
    heading(page, "Same letters")
