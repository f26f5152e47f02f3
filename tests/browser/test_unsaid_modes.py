"""Unsaid alone: Daily, Endless and the walk-through."""

import json
import re

from playwright.sync_api import expect

from tests.browser.looks import inspect
from tests.browser.play import (
    await_board,
    await_letter,
    await_seat,
    await_toast,
    follow,
    heading,
    match_id_of,
    own_match,
    own_seat,
    press,
    type_drops,
)
from tests.support.stack import wait_until


def tab_to(page, name):
    """Moves the focus by Tab alone, and presses Enter there."""
    target = page.get_by_role("link", name=name).or_(page.get_by_role("button", name=name)).first
    expect(target).to_be_visible()
    for _ in range(40):
        if target.evaluate("(control) => control === document.activeElement"):
            return page.keyboard.press("Enter")
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {name}")


def test_a_daily_is_played_to_its_end_by_keyboard_alone(stack, visit):
    page = visit(stack.url)
    tab_to(page, "Play the Daily")
    heading(page, "Unsaid Daily")
    inspect(page, "daily-levels")
    tab_to(page, "Play Easy")
    match_id = match_id_of(page)
    await_letter(page)
    match = own_match(page, match_id)
    expect(page.locator(".prize")).to_contain_text(match["word_of_the_day"])

    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    letter = match["seats"][0]["current"]
    assert own_seat(page, match_id, 1)["columns"][4] == letter
    expect(page.get_by_role("log")).to_contain_text(f"{letter} in column 5")

    seat = type_drops(page, match_id, 1)
    while not seat["said"]:
        seat = type_drops(page, match_id, 1)
    expect(page.get_by_role("log")).to_contain_text(f"Score {seat['score']:,}")
    expect(page.locator(".combo")).to_contain_text(seat["said"][0])
    expect(page.locator(".combo-points")).to_have_text(f"+{seat['last']['points']:,}")
    expect(page.locator(".said")).to_contain_text(seat["said"][0])

    seat = type_drops(page, match_id)
    heading(page, f"You scored {seat['score']:,}")
    expect(page.locator(".figure", has_text="Streak")).to_have_text("Streak1")
    expect(page.locator(".standings .own")).to_contain_text(f"{seat['score']:,}")
    inspect(page, "daily-result")
    follow(page, "/daily/unsaid")
    tab_to(page, f"Scored {seat['score']:,}")
    assert match_id_of(page) == match_id


def test_a_hint_and_a_hold_keep_their_cost_through_a_reload(stack, visit):
    page = visit(stack.url)
    press(page, "Play Endless")
    match_id = match_id_of(page)
    held = type_drops(page, match_id, 9)["current"]
    press(page, "Hold")
    press(page, "Hint")
    seat = own_seat(page, match_id, 11)
    page.reload()
    expect(page.locator(".hint")).to_have_text(re.compile(r"Hint .2"))
    expect(page.locator(".hold")).to_have_text(re.compile(f"Use held {held} .2"))
    expect(page.locator(".column[data-hinted]")).to_have_attribute(
        "data-key", f"{seat['hint'] + 1}"
    )
    await_board(page, seat["columns"])
    inspect(page, "endless")

    press(page, "Use held")
    page.locator(".column").nth(seat["hint"]).click()
    after = own_seat(page, match_id, 12)
    assert (after["last_letter"], after["held"], after["current"]) == (held, None, seat["current"])

    wait_until(lambda: page.request.get(f"{stack.url}/api/v1/me/matches").json()["matches"])
    page.get_by_role("link", name="Home").click()
    expect(page.get_by_role("heading", name="Carry on")).to_be_visible()
    press(page, "Play Endless")
    assert match_id_of(page) == match_id


def test_endless_ends_when_the_board_is_full(stack, visit):
    page = visit(stack.url, has_touch=True)
    page.get_by_role("group", name="Endless level").get_by_label("Impossible").check()
    press(page, "Play Endless")
    match_id = match_id_of(page)
    await_letter(page)
    seat = own_seat(page, match_id)
    boxes = [column.bounding_box() for column in page.locator(".column").all()]
    while not seat["finished"]:
        column = next(index for index, tiles in enumerate(seat["columns"]) if len(tiles) < 7)
        room = 7 - len(seat["columns"][column])
        await_seat(page, seat)
        for _ in range(room):
            page.touchscreen.tap(boxes[column]["x"] + 10, boxes[column]["y"] + 50)
        seat = own_seat(page, match_id, seat["moves"] + room)
    assert len("".join(seat["columns"])) == 49
    heading(page, f"You scored {seat['score']:,}")
    inspect(page, "endless-result")
    press(page, "Play again")
    await_letter(page)
    assert match_id_of(page) != match_id


def test_a_tap_on_a_word_that_is_clearing_still_reaches_its_column(stack, visit):
    page = visit(f"{stack.url}/learn", before=lambda page: page.clock.install(time=0))
    await_letter(page)
    page.clock.pause_at(3600)
    page.keyboard.press("4")
    page.clock.run_for(300)
    expect(page.locator(".tile[data-lit]")).to_have_count(3)
    under_finger = page.locator(".tile[data-lit]").first.evaluate("""(tile) => {
      const {x, y, width, height} = tile.getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height / 2).className;
    }""")
    assert under_finger == "column"


def test_the_walk_through_teaches_both_games_and_leads_to_a_race(stack, visit):
    page = visit(stack.url)
    page.get_by_role("link", name="New? Learn in a minute").click()
    await_letter(page)
    inspect(page, "learn-unsaid")
    page.keyboard.press("1")
    await_toast(page, "Not yet")
    for key in "435h":
        page.keyboard.press(key)
        press(page, "Next")
    page.keyboard.press("4")
    expect(page.locator(".combo")).to_contain_text("Rhyme Time")

    page.get_by_role("link", name="Suit Spell").click()
    expect(page.locator(".coach")).to_contain_text("PLANETS")
    page.keyboard.type("planets\n")
    press(page, "Next")
    page.keyboard.type("planet")
    expect(page.locator(".readout")).to_contain_text("Flush")
    inspect(page, "learn-suit-spell")
    page.keyboard.press("Enter")
    press(page, "Race a bot")
    expect(page.locator(".seat .tag")).to_have_text("Bot")


def test_a_word_that_waits_is_marked_and_explained(stack, visit, person):
    """No seed can be chosen here, so the socket's frames are given the board of a PLANT day."""
    player, sockets = person(stack), []
    match_id = player.create(mode="endless")
    match = player.match(match_id) | {"word_of_the_day": "PLANT"}

    def show(letters, staying):
        seat = match["seats"][0] | {"columns": [*letters, *[""] * (7 - len(letters))]}
        shown = match | {"seats": [seat | {"staying": staying}]}
        frame = {"type": "snapshot", "match": shown, "now": stack.now().isoformat()}
        sockets[-1].send(json.dumps(frame))

    page = visit(
        f"{stack.url}/m/{match_id}",
        player,
        before=lambda page: page.route_web_socket("**/matches/*/ws", lambda ws: sockets.append(ws)),
    )
    wait_until(lambda: page.evaluate("true") and sockets)
    show("PLA", [])
    await_letter(page)
    show("PLAN", [{"word": "PLAN", "direction": "across", "column": 0, "row": 0, "repeat": False}])
    expect(page.locator("[data-staying=waiting]")).to_have_count(4)
    expect(page.locator(".combo")).to_have_text("PLAN waits, since it could still become PLANT.")
    expect(page.locator(".prize")).to_contain_text("PLAN waits")
    inspect(page, "waiting-word")
    show("", [])
    expect(page.locator("[data-staying]")).to_have_count(0)
    expect(page.locator("main")).not_to_contain_text("PLAN waits")
