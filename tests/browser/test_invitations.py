"""Links for other devices: at a loopback address, and on a home network with no TLS."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import LAN_NAMES
from tests.browser.looks import inspect
from tests.browser.night import UNSAID, Night, card_says
from tests.browser.play import (
    await_toast,
    follow,
    match_id_of,
    press,
    skip_countdown,
    type_drops,
)

WARNING = "No other device can open this address"
CURE = "wordrace serve --lan"
LAN_NAME, LOCAL_NAME = LAN_NAMES
LOOPBACK = [
    *("localhost:8000", "LOCALHOST.", "play.localhost", "127.0.0.1", "127.200.3.4:8000", "127.1"),
    *("0.0.0.0:8000", "[::1]:8000", "[::]", "[::ffff:127.0.0.1]"),
]
REACHABLE = [
    "192.168.1.127:8000",
    "localhost.example.org",
    "mylocalhost",
    "127.example",
    "[fd00::1]",
]
SECURE_ONLY = """() => [
  crypto.randomUUID, crypto.subtle, navigator.clipboard, navigator.share, navigator.serviceWorker,
  navigator.locks, navigator.wakeLock,
].filter(Boolean).length"""


def warns(part):
    expect(part.locator(".loopback")).to_be_visible()
    expect(part.locator(".loopback")).to_contain_text(WARNING)
    expect(part.locator(".loopback")).to_contain_text(CURE)


def test_each_form_of_a_loopback_address_is_known_and_no_other(stack, visit):
    page = visit(f"{stack.url}/rules")
    found = page.evaluate(
        """async (hosts) => {
          const found = [];
          const main = document.querySelector("script[type=module]").src;
          for (const [index, host] of hosts.entries()) {
            document.documentElement.dataset.publicUrl = `http://${host}`;
            const { isLoopback } = await import(new URL(`lib/site.js?${index}`, main));
            if (isLoopback()) found.push(host);
          }
          return found;
        }""",
        LOOPBACK + REACHABLE,
    )
    assert found == LOOPBACK


@pytest.mark.long
def test_every_offer_of_a_loopback_link_says_that_no_other_device_can_open_it(stack, visit, person):
    host, rival = person(stack), person(stack)
    page = visit(f"{stack.url}/m/{host.create()}", host, permissions=["clipboard-write"])
    warns(page.locator(".invite"))
    expect(page.get_by_text("They tap the link")).to_have_count(0)

    played = host.create(pace="anytime")
    rival.join(played)
    for player in (host, rival):
        player.move(played, "resign")
    follow(page, f"/m/{played}")
    press(page, "Share")
    await_toast(page, WARNING)

    follow(page, "/me")
    press(page, "Link another device")
    warns(page.get_by_role("dialog"))

    night = Night(stack, host)
    club = f"/c/{night.club['code']}"
    follow(page, f"{club}/screen")
    warns(page.locator(".idle-join"))
    night.open(UNSAID, UNSAID)
    warns(page.locator(".lobby-code"))
    follow(page, club)
    warns(page.locator(".evening .club-invite"))
    press(page, "Big screen")
    warns(page.get_by_role("dialog"))
    inspect(page, "screen-links")
    follow(page, f"{club}/screen")
    night.admit(host, rival)
    night.start(1)
    warns(page.locator(".show-join"))


@pytest.mark.parametrize(
    "hosts_name", ["localhost", pytest.param(LOCAL_NAME, marks=pytest.mark.long)]
)
def test_a_host_at_any_address_invites_a_friend_over_plain_http(
    new_stack, proxy, visit, hosts_name
):
    # The proxy changes nothing. It is there since its port is known before the gateway starts.
    public = f"http://{LAN_NAME}:{proxy.port}"
    stack = new_stack(env={"WORDRACE_PUBLIC_URL": public})
    proxy.mount(stack)
    host = visit(f"http://{hosts_name}:{proxy.port}")
    press(host, "Challenge a friend")
    press(host, "Create the race")
    match_id = match_id_of(host)
    expect(host.get_by_label("Link to this match")).to_have_value(f"{public}/m/{match_id}")
    expect(host.locator(".loopback")).to_have_count(0)

    friend = visit(f"{public}/m/{match_id}", service_workers="allow")
    assert (friend.evaluate("isSecureContext"), friend.evaluate(SECURE_ONLY)) == (False, 0)
    press(friend, "Join the race")
    skip_countdown(stack, friend, match_id)
    assert [type_drops(page, match_id, 2)["moves"] for page in (host, friend)] == [2, 2]

    follow(host, "/me")
    press(host, "Link another device")
    assert host.get_by_label("Sign-in link").input_value().startswith(f"{public}/link#")
    follow(host, "/")
    press(host, "Host a game night")
    expect(host.locator(".club-invite")).to_contain_text(f"go to {LAN_NAME}:{proxy.port} and")
    club = f"/c/{host.url.rpartition('/')[2]}"
    follow(friend, club)
    press(friend, "Join")
    card_says(friend, "You're in!")
    follow(host, f"{club}/screen")
    expect(host.locator(".lobby-code")).to_contain_text(f"{LAN_NAME}:{proxy.port}")


def test_with_no_secure_context_a_link_is_still_shared_and_a_screen_still_shows(stack, visit):
    page = visit(stack.url.replace("127.0.0.1", LAN_NAME), service_workers="allow")
    assert page.evaluate(SECURE_ONLY) == 0
    press(page, "Host a game night")
    card_says(page, "The lobby is open")
    address = page.url
    press(page, "Share the link")
    press(page, "Copy")
    await_toast(page, "Copied.")
    follow(page, "/")
    page.get_by_label("Have a code?").press("Control+V")
    assert page.get_by_label("Have a code?").input_value().endswith(address)
    page.goto(f"{address}/screen")
    expect(page.locator(".lobby-code")).to_contain_text(LAN_NAME)
    expect(page.locator(".loopback")).to_have_count(0)
