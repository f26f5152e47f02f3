"""Keeping a player: signing out and in, recovery codes, and browsers that forget."""

import zxingcpp
from playwright.sync_api import expect

from tests.browser.looks import inspect, misfits
from tests.browser.night import REFUSALS
from tests.browser.play import await_letter, await_toast, follow, heading, press

NO_COOKIES = """Object.defineProperty(document, "cookie", {get: () => "", set() {}});
  Object.defineProperty(window, "localStorage", {get() { throw new DOMException("denied") }});"""
SHARE_SHEET = "navigator.share = async (data) => { window.shared = data }"


def scanned(page, picture):
    grey = """async (png) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(png)]));
      const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
      canvas.drawImage(image, 0, 0);
      const {data} = canvas.getImageData(0, 0, image.width, image.height);
      return [[image.height, image.width], [...data.filter((_, at) => at % 4 === 1)]];
    }"""
    shape, pixels = page.evaluate(grey, list(picture.screenshot()))
    return zxingcpp.read_barcode(memoryview(bytes(pixels)).cast("B", shape)).text


def other_device(player):
    """Returns its headers."""
    code = player.post("/me/link")["code"]
    token = player.post("/sign-in", {"code": code})["token"]
    player.http.cookies.clear()
    return {"Authorization": f"Bearer {token}"}


def finished_game(player):
    match_id = player.create(mode="endless")
    player.drop(match_id, 1)
    player.move(match_id, "resign")
    return match_id


def test_a_device_that_is_signed_out_in_a_game_says_so_and_recovers(stack, visit, person):
    player = person(stack)
    code, elsewhere = player.post("/me/recovery-code")["code"], other_device(player)
    match_id = player.create(mode="endless")
    page = visit(f"{stack.url}/m/{match_id}", player, tolerate=["status of 401", "WebSocket"])
    await_letter(page)
    player.http.post("/me/sign-out-others", headers=elsewhere).raise_for_status()
    heading(page, "You're signed out")
    expect(page.locator("#whoami")).to_have_text("Settings")
    expect(page.locator("body")).not_to_contain_text("token")
    inspect(page, "signed-out")

    follow(page, "/daily/suit_spell")
    expect(page.get_by_role("button", name="Play as a new player")).to_be_visible()
    page.get_by_role("link", name="Sign in").click()
    page.get_by_label("Code").fill(f"my code is {code.lower()}.")
    press(page, "Sign in")
    expect(page.locator("#whoami")).to_have_text(player.name)
    follow(page, f"/m/{match_id}")
    await_letter(page)


def test_the_link_has_a_qr_code_and_the_count_keeps_up_with_a_sign_out(stack, visit, person):
    player = person(stack)
    phone = visit(f"{stack.url}/me", player)
    press(phone, "Sign this device out")
    expect(phone.get_by_role("dialog")).to_contain_text("you have no recovery code")
    inspect(phone, "sign-out-warning")
    press(phone, "Cancel")

    press(phone, "Link another device")
    address = scanned(phone, phone.get_by_role("img", name="QR code"))
    assert address == phone.get_by_label("Sign-in link").input_value()
    laptop = visit(address)
    press(laptop, "Sign in")
    expect(phone.get_by_role("dialog")).to_contain_text("Another device has signed in as you")
    press(phone, "Close")
    expect(phone.get_by_text("signed in on 2 devices")).to_be_visible()

    follow(laptop, "/me")
    press(laptop, "Sign this device out")
    laptop.get_by_role("button", name="Sign out", exact=True).click()
    expect(laptop.locator("#whoami")).to_have_text("Settings")
    assert laptop.context.cookies() == []
    expect(phone.get_by_text("signed in on 1 device.")).to_be_visible()


def test_a_first_result_offers_a_code_that_fits_and_outlasts_a_stray_tap(stack, visit, person):
    player = person(stack)
    page = visit(f"{stack.url}/m/{finished_game(player)}", player)
    offer = page.get_by_role("heading", name="Keep your player")
    press(page, "Make a recovery code")
    field = page.get_by_role("textbox", name="Recovery code")
    inspect(page, "recovery-code")
    page.set_viewport_size({"width": 320, "height": 568})
    hidden = "(box) => [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight]"
    assert max(field.evaluate(hidden)) <= 1
    page.mouse.click(2, 2)
    page.keyboard.press("Escape")
    code = field.input_value()
    press(page, "I've saved it")
    expect(offer).to_be_hidden()
    assert player.post("/sign-in", {"code": code})["id"] == player.id

    other = person(stack)
    page = visit(f"{stack.url}/m/{finished_game(other)}", other)
    press(page, "No thanks")
    page.reload()
    expect(page.locator(".record .figure").first).to_be_visible()
    expect(page.get_by_role("heading", name="Keep your player")).to_be_hidden()


def test_blocked_cookies_are_named_and_no_player_is_made(stack, visit):
    made = []

    def block(page):
        page.add_init_script(NO_COOKIES)
        page.on("request", lambda request: request.method == "POST" and made.append(request.url))

    page = visit(stack.url, before=block)
    press(page, "Play Endless")
    await_toast(page, "blocking cookies")
    follow(page, "/daily/suit_spell")
    expect(page.locator("main")).to_contain_text("blocking cookies")
    assert made == []


def test_a_long_name_fits_its_profile_and_a_former_player_has_no_link(stack, visit, person):
    player, rival = person(stack, "W" * 32), person(stack)
    match_id = player.create(pace="anytime")
    rival.join(match_id)
    for each in (player, rival):
        each.move(match_id, "resign")
    page = visit(f"{stack.url}/p/{player.id}", player, tolerate=REFUSALS)
    heading(page, player.name)
    page.set_viewport_size({"width": 320, "height": 568})
    assert misfits(page) == []
    inspect(page, "long-name")

    rival.http.delete("/me").raise_for_status()
    follow(page, f"/m/{match_id}")
    expect(page.locator(".finish")).to_contain_text("Former player")
    expect(page.locator(".finish a")).to_have_text([player.name])


def test_a_share_sheet_comes_with_a_way_to_copy(stack, visit, person):
    player = person(stack)
    match_id = finished_game(player)
    # Any address that is not loopback will do, since a link to that is never handed to a sheet.
    url = stack.url.replace("127.0.0.1", "wordrace.test")
    page = visit(f"{url}/m/{match_id}", before=lambda page: page.add_init_script(SHARE_SHEET))
    press(page, "Share")
    press(page, "Copy")
    await_toast(page, "Copied.")
    inspect(page, "share")
    press(page, "Send with an app")
    assert page.evaluate("shared.url") == f"{url}/m/{match_id}"
