"""Links and codes as they arrive from a chat app."""

import re

from playwright.sync_api import expect

from tests.browser.night import Night
from tests.browser.play import heading, press


def test_a_mangled_link_opens_its_page_and_mends_the_address(stack, visit, person):
    match_id = person(stack).create()
    match, board = f"/m/{match_id}", "/leaderboards?game=suit_spell"
    page = visit(stack.url)
    for asked, meant, title in [
        (f"{match}/", match, "challenges you"),
        (f"{match}.", match, "challenges you"),
        (f"{match.upper()}%E2%80%8B)", match, "challenges you"),
        (f"{match}?fbclid=AbC&utm_source=chat", match, "challenges you"),
        (f"{match}%3Fwatch", f"{match}?watch", re.compile("^(?!.*challenges you)")),
        ("/leaderboards/", "/leaderboards", "Leaderboards"),
        (f"{board}).", board, "Leaderboards"),
        (
            "/leaderboards?date=2027%E2%80%9303%E2%80%9301_",
            "/leaderboards?date=2027-03-01",
            "Leader",
        ),
        ("/link%23ABCD", "/link#ABCD", "Sign in"),
    ]:
        page.goto(stack.url + asked)
        expect(page).to_have_url(stack.url + meant)
        heading(page, title)


def test_the_code_field_takes_a_whole_message_and_says_what_is_wrong(stack, visit, person):
    night = Night(stack, person(stack), name="Pasted club")
    page = visit(stack.url)
    field = page.get_by_label("Have a code?")
    for typed, words in [("ABCDE0", "Look again at the 0"), ("ABC", "that has 3")]:
        field.fill(typed)
        press(page, "Enter")
        expect(page.locator(".code-form .error")).to_contain_text(words)
        expect(field).to_have_value(typed)
    field.fill(f"Come along! {night.url.lower()}. See you at 8")
    press(page, "Enter")
    heading(page, "Pasted club")
