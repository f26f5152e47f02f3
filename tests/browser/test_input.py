"""Keyboards of other layouts, typed words, and a browser that translates the page."""

import re

from playwright.sync_api import expect

from tests.browser.looks import inspect
from tests.browser.play import (
    await_letter,
    await_toast,
    best_plays,
    follow,
    heading,
    own_seat,
    press,
    tap_cards,
)

RUSSIAN = dict(zip("QWERTYUIOPASDFGHJKLZXCVBNM", "йцукенгшщзфывапролдячсмить", strict=True))
# What a key gives, where it is, and what a game should take it for.
KEYS = [
    *[("&", "Digit1", "1"), ("é", "Digit2", "2"), ("è", "Digit7", "7"), ("a", "KeyQ", "a")],
    *[(",", "KeyM", ","), ("ě", "Digit2", "2"), ("Dead", "Digit6", "6"), ("7", "Digit1", "7")],
    *[("р", "KeyH", "h"), (";", "KeyQ", "q"), ("'", "KeyW", "w"), ("لا", "KeyB", "b")],  # noqa: RUF001
    *[("ı", "KeyI", "i"), ("İ", "Quote", "i"), ("é", "KeyW", "e"), ("٣", "Digit3", "3")],  # noqa: RUF001
    *[("Process", "KeyT", "t"), ("j", "Digit5", "j"), ("ArrowLeft", "Numpad4", "arrowleft")],
]


def strike(page, key, code):
    tools = page.context.new_cdp_session(page)
    for kind in ("keyDown", "keyUp"):
        tools.send("Input.dispatchKeyEvent", {"type": kind, "key": key, "code": code})
    tools.detach()


def todays_deal(stack, visit, player):
    match = player.post("/matches", {"game": "suit_spell", "mode": "daily"})
    page = visit(f"{stack.url}/m/{match['id']}", player)
    expect(page.locator(".hand button")).to_have_count(7)
    return page, match["id"], best_plays(match["deal"])


def test_every_layout_plays_both_games(stack, visit, person):
    player = person(stack)
    page, _, plays = todays_deal(stack, visit, player)
    read = """async (keys) => {
      const main = document.querySelector("script[type=module]").src;
      const {keyOf} = await import(new URL("lib/keys.js", main));
      return keys.map(([key, code]) => [key, code, keyOf({key, code})]);
    }"""
    assert page.evaluate(read, [*map(list, KEYS)]) == [*map(list, KEYS)]
    for letter in plays[0].word:
        strike(page, RUSSIAN[letter], f"Key{letter}")
    expect(page.locator(".readout strong")).to_have_text(plays[0].word)

    match_id = player.create(mode="endless")
    follow(page, f"/m/{match_id}")
    await_letter(page)
    for number, key in enumerate("&é\"'(-è", 1):
        strike(page, key, f"Digit{number}")
        assert own_seat(page, match_id, number)["last_column"] == number - 1


def test_enter_plays_tapped_cards_and_a_repeat_is_explained(stack, visit, person):
    page, match_id, plays = todays_deal(stack, visit, person(stack))
    tap_cards(page, plays[0].cards)
    page.keyboard.press("Enter")
    expect(page.locator(".plays .made strong")).to_have_text(plays[0].word)

    tap_cards(page, plays[0].cards)
    expect(page.locator(".readout")).to_contain_text("Played already")
    page.keyboard.press("Enter")
    await_toast(page, "You have made that play")
    expect(page.locator(".readout strong")).to_have_text(plays[0].word)
    expect(page.locator(".toast")).to_be_visible()
    assert own_seat(page, match_id)["plays_left"] == 2

    # A card that was reached by Tab still takes Enter for itself.
    press(page, "Clear")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".hand button").last).to_have_attribute("aria-pressed", "true")
    press(page, "Hands")
    expect(page.get_by_role("row", name="Full house")).to_contain_text("×7")  # noqa: RUF001
    inspect(page, "hands")


def test_no_tile_card_word_or_name_may_be_translated(stack, visit, person):
    player = person(stack)
    page, match_id, plays = todays_deal(stack, visit, player)
    player.move(match_id, "play", cards=plays[0].cards)
    tap_cards(page, plays[-1].cards)
    expect(page.locator(".plays .made")).to_have_count(1)

    def translatable(selectors):
        read = "(parts) => [...new Set(parts.map((part) => part.translate))]"
        return [each for each in selectors if page.locator(each).evaluate_all(read) != [False]]

    assert translatable([".card b", ".readout strong", ".made strong", "bdi", ".moves"]) == [
        ".moves"
    ]
    match_id = player.create(mode="endless")
    while not player.drop(match_id, 1)["said"]:
        pass
    follow(page, f"/m/{match_id}")
    await_letter(page)
    assert translatable([".tile", ".chips li", ".prize b", ".combo strong"]) == []


def test_the_rules_page_looks_a_word_up(stack, visit):
    page = visit(f"{stack.url}/rules", tolerate=["status of 400"])
    heading(page, "Rules")
    for typed, lines in [
        (" grey.", ["GREY counts in Unsaid.", "GREY counts in Suit Spell."]),
        ("roc", [re.compile("doesn't count in Unsaid.*familiar"), "ROC counts in Suit Spell."]),
    ]:
        page.get_by_label("Word", exact=True).fill(typed)
        press(page, "Look it up")
        expect(page.locator(".verdicts p")).to_have_text(lines)
    inspect(page, "look-up")
    page.get_by_label("Word", exact=True).fill("ice cream")
    press(page, "Look it up")
    expect(page.locator(".error")).to_contain_text("Give one word")
    expect(page.locator(".verdicts p")).to_have_count(0)
