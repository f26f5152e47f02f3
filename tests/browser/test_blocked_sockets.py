"""A page blames a proxy for its sockets when that is true, and at no other time."""

import contextlib

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.browser.looks import inspect, photograph
from tests.browser.night import UNSAID, Night
from tests.browser.play import await_letter, follow, heading
from wordrace_gateway.limits import SOCKETS_PER_PLAYER

BLAME = "a proxy is dropping WebSockets"
FAILURES = ("WebSocket connection", "net::ERR_", "status of 502", "status of 429", "status of 403")
RECORD_TROUBLES = """window.troubles = new Set();
  new MutationObserver(() => troubles.add(document.getElementById("socket-trouble")?.textContent))
    .observe(document, {childList: true, subtree: true});"""


def trouble(page):
    return page.locator("#socket-trouble")


def recording(page):
    page.add_init_script(RECORD_TROUBLES)


def was_blamed(page):
    return BLAME in page.evaluate("[...troubles].join()")


def await_checks(page, count):
    for _ in range(count):
        page.wait_for_event("requestfinished", lambda request: "/socket-check/" in request.url)


@pytest.mark.parametrize("treatment", ["strip", pytest.param("hang", marks=pytest.mark.long)])
def test_the_page_and_the_log_name_the_proxy_and_the_page_recovers(
    new_stack, proxy, visit, person, treatment
):
    stack = new_stack(leaderboards=0)
    player = person(stack)
    proxy.sockets = treatment
    address = f"{proxy.mount(stack)}/m/{player.create(mode='endless')}"
    page = visit(address, player, tolerate=FAILURES)
    expect(trouble(page)).to_contain_text(BLAME)
    inspect(page, "sockets-blocked")
    log = stack.gateways[0].log
    assert log.count("websockets_blocked") == 1
    assert log.count("websocket_upgrade_stripped") == (treatment == "strip")
    proxy.sockets = "pass"
    await_letter(page)
    expect(trouble(page)).to_be_empty()


@pytest.mark.long
def test_every_page_with_a_socket_says_so_and_no_other(stack, proxy, visit, person):
    night = Night(stack, person(stack))
    night.open(UNSAID)
    proxy.sockets = 502
    site, club = proxy.mount(stack), f"/c/{night.club['code']}"
    key = f"?key={night.club['screen_key']}"
    pages = {
        name: visit(site + path, player, tolerate=FAILURES, **options)
        for name, path, player, options in [
            ("board", "/leaderboards", None, {}),
            ("club", club, night.host, {}),
            ("tournament", f"/t/{night.id}", night.host, {}),
            ("screen", f"{club}/screen{key}", None, {"viewport": {"width": 1280, "height": 720}}),
            ("overlay", f"{club}/overlay{key}", None, {}),
        ]
    }
    for name, page in pages.items():
        expect(trouble(page)).to_contain_text(BLAME)
        expect(trouble(page)).to_be_in_viewport(ratio=1)
        photograph(page, f"sockets-blocked-{name}")
    follow(pages["board"], "/rules")
    heading(pages["board"], "Rules")
    expect(trouble(pages["board"])).to_be_empty()
    pages["club"].context.set_offline(True)
    expect(pages["club"].locator("#offline")).to_be_visible()
    expect(trouble(pages["club"])).to_be_empty()
    pages["club"].context.set_offline(False)
    proxy.sockets = "pass"
    for page in pages.values():
        expect(trouble(page)).to_be_empty()
    expect(pages["screen"].locator(".lobby-code")).to_be_visible()


@pytest.mark.long
def test_no_proxy_is_blamed_for_a_limit_or_for_a_server_that_is_down(
    new_stack, proxy, visit, person
):
    stack = new_stack(leaderboards=0, env={"WORDRACE_RATE_LIMITS": "on"})
    player, gateway = person(stack), stack.gateways[0]
    match_id = player.create(mode="endless")
    socket_url = f"ws{stack.url.removeprefix('http')}/api/v1/matches/{match_id}/ws"
    token = {"Authorization": f"Bearer {player.token}"}
    with contextlib.ExitStack() as held:
        for _ in range(SOCKETS_PER_PLAYER.most):
            held.enter_context(connect(socket_url, additional_headers=token, proxy=None))
        address = f"{proxy.mount(stack)}/m/{match_id}"
        page = visit(address, player, before=recording, tolerate=[*FAILURES, "status of 503"])
        expect(trouble(page)).to_contain_text("Too many sockets are open")
        await_checks(page, 2)
    await_letter(page)

    gateway.kill()
    await_checks(page, 3)
    expect(page.locator(".reconnecting")).to_be_visible()
    gateway.start()
    expect(page.locator(".reconnecting")).to_be_empty()
    assert not was_blamed(page)
    assert "websockets_blocked" not in gateway.log


def test_behind_a_proxy_that_rewrites_host_the_page_and_the_log_name_the_setting(
    new_stack, proxy, visit
):
    stack = new_stack()
    proxy.rewrites_host = True
    page = visit(f"{proxy.mount(stack)}/leaderboards", before=recording, tolerate=FAILURES)
    expect(trouble(page)).to_contain_text("must set WORDRACE_PUBLIC_URL")
    assert not was_blamed(page)
    assert stack.gateways[0].log.count("origin_refused") == 1
