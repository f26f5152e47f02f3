"""A player's name, devices, data and preferences."""

import json
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.looks import inspect
from tests.browser.play import heading, press

PAYMENT_LINK = "https://pay.example/pro"


def test_a_player_moves_to_another_device_recovers_and_signs_the_others_out(stack, visit, person):
    taken = person(stack, "Marguerite").name
    phone = visit(f"{stack.url}/me", tolerate=["status of 409"])
    phone.get_by_label("Your name").fill("Perpetua")
    press(phone, "Save")
    expect(phone.get_by_text("signed in on 1 device")).to_be_visible()
    phone.get_by_label("Your name").fill(taken)
    press(phone, "Save")
    expect(phone.get_by_label("Your name")).to_have_attribute("aria-invalid", "true")
    inspect(phone, "settings")
    expect(phone.get_by_role("heading", name="Pro")).to_have_count(0)
    phone.get_by_label("Your name").fill("Перпетуя")
    press(phone, "Save")
    expect(phone.locator("#whoami")).to_have_text("Перпетуя")

    press(phone, "Link another device")
    address = phone.get_by_label("Sign-in link").input_value()
    inspect(phone, "link-device")
    laptop = visit(address, tolerate=["status of 400"])
    heading(laptop, "Sign in")
    inspect(laptop, "sign-in")
    press(laptop, "Sign in")
    expect(laptop.locator("#whoami")).to_have_text("Перпетуя")
    heading(laptop, "Same letters")

    phone.reload()
    press(phone, "Make a recovery code")
    code = phone.get_by_role("textbox", name="Recovery code").input_value()
    press(phone, "Close")
    expect(phone.get_by_text("You have a recovery code")).to_be_visible()
    press(phone, "Sign the others out")
    expect(phone.get_by_text("signed in on 1 device")).to_be_visible()

    laptop.goto(address)
    expect(laptop.locator("#whoami")).to_have_text("Settings")
    press(laptop, "Sign in")
    expect(laptop.get_by_label("Code")).to_have_attribute("aria-invalid", "true")
    laptop.get_by_label("Code").fill(code)
    press(laptop, "Sign in")
    expect(laptop.locator("#whoami")).to_have_text("Перпетуя")


def test_a_player_is_offered_pro_exports_their_data_and_erases_themselves(new_stack, visit, person):
    stripe = {"WORDRACE_STRIPE_PAYMENT_LINK": PAYMENT_LINK, "WORDRACE_STRIPE_WEBHOOK_SECRET": "x"}
    stack = new_stack(env=stripe)
    player = person(stack, "Ephemera")
    page = visit(f"{stack.url}/me", player)
    address = page.get_by_role("link", name="Get Pro").get_attribute("href")
    assert address.startswith(PAYMENT_LINK) and address == player.get("/me")["pro_url"]
    expect(page.get_by_text("forgives the first Suit Spell day that you miss")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export my data").click()
    assert "Ephemera" in json.dumps(json.loads(Path(download.value.path()).read_text()))

    press(page, "Erase me")
    inspect(page, "erase")
    press(page, "Erase me for good")
    heading(page, "Same letters")
    expect(page.locator("#whoami")).to_have_text("Settings")
    assert player.http.get("/me").status_code == 401


def test_theme_and_sound_are_kept_on_the_device(stack, visit):
    count_tones = """window.tones = 0;
      const start = OscillatorNode.prototype.start;
      OscillatorNode.prototype.start = function (at) { window.tones++; start.call(this, at); };"""
    page = visit(f"{stack.url}/learn", before=lambda page: page.add_init_script(count_tones))
    page.locator(".column").nth(3).click()
    press(page, "Next")
    assert page.evaluate("tones") == 0
    page.goto(f"{stack.url}/me")
    page.get_by_label("Dark").check()
    page.get_by_label("On", exact=True).check()
    page.goto(f"{stack.url}/learn")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.locator(".column").nth(3).click()
    assert page.evaluate("tones") > 0
