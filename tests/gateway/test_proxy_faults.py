"""What the gateway answers and logs when the proxy in front of it is set up wrongly."""

import contextlib

import pytest

from tests.gateway.clients import Client
from wordrace_gateway.limits import SOCKETS_PER_PLAYER

BOARD = "ratings/unsaid/easy"


@pytest.fixture
def own(new_stack):
    env = {"WORDRACE_RATE_LIMITS": "on", "WORDRACE_TRUSTED_PROXIES": "127.0.0.2"}
    return new_stack(leaderboards=0, env=env)


def logged(stack, event):
    return [line for line in stack.gateways[0].log.splitlines() if event in line]


async def test_each_fault_is_logged_once_with_its_cure_and_only_when_it_is_seen(own):
    guest = Client(own.url)
    assert await guest.refused("GET", f"{BOARD}/ws") == (426, "upgrade_required")
    assert (await guest.request("POST", f"socket-check/{BOARD}")).status_code == 204
    another_site = {"origin": "https://other.example", "sec-fetch-site": "cross-site"}
    assert await guest.refused("POST", "players", headers=another_site) == (403, "bad_origin")
    assert logged(own, "advice") == []

    for _ in range(20):
        await guest.request("GET", f"{BOARD}/ws", headers={"sec-websocket-key": "a" * 22 + "=="})
        await guest.request("POST", f"socket-check/{BOARD}?blocked=1")
        await guest.request("POST", "players", headers={"origin": "https://play.example"})
        await guest.request("GET", "/", headers={"x-forwarded-proto": "https"})
    for event, words in {
        "websocket_upgrade_stripped": ["plain GET", "proxy_set_header Upgrade"],
        "websockets_blocked": ["never open", "proxy_set_header Upgrade"],
        "origin_refused": ["https://play.example", "rewriting the Host", "WORDRACE_PUBLIC_URL"],
        "forwarded_address_ignored": ["127.0.0.1", "WORDRACE_TRUSTED_PROXIES"],
    }.items():
        [line] = logged(own, event)
        assert all(word in line for word in words), line


async def test_a_check_gets_the_refusal_that_its_socket_would_and_blames_no_proxy(own):
    ann = await Client(own.url).register()
    path = f"matches/{await ann.endless()}"
    check = f"socket-check/{path}?blocked=1"
    assert await Client(own.url, "wrong").refused("POST", check) == (401, "unauthorized")
    assert await ann.refused("POST", "socket-check/players/x?blocked=1") == (404, "not_found")
    async with contextlib.AsyncExitStack() as held:
        for _ in range(SOCKETS_PER_PLAYER.most):
            await held.enter_async_context(ann.connect(path))
        assert await ann.refused("POST", check) == (429, "too_many_sockets")
    assert logged(own, "websockets_blocked") == []


async def test_a_check_does_not_tell_a_private_club_from_none(stranger, ann):
    club = await ann.post("clubs", {"name": "Secret"})
    for club_id in (club["id"], club["id"][::-1]):
        assert (await stranger.request("POST", f"socket-check/clubs/{club_id}")).status_code == 204


async def test_a_trusted_proxy_that_gives_the_clients_port_is_not_called_untrusted(new_stack):
    stack = new_stack(leaderboards=0, env={"WORDRACE_TRUSTED_PROXIES": "127.0.0.1"})
    await Client(stack.url).request("GET", "today", headers={"x-forwarded-for": "192.0.2.1:4711"})
    assert logged(stack, "forwarded_address_ignored") == []
