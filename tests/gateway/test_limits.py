import asyncio
import contextlib
import itertools
import socket

import httpx
import pytest
import websockets

from tests.gateway.clients import WAIT_S, Client, Watcher, drop, playing, refusal, until
from tests.support.stack import Stack
from wordrace_gateway import limits
from wordrace_gateway.limit_settings import address_key
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.runtime.recent import Recent

_addresses = (f"198.18.{number // 256}.{number % 256}" for number in itertools.count(1))
EXEMPT = {"WORDRACE_EXEMPT_NETWORKS": "192.0.2.0/25"}


@pytest.fixture(scope="module")
def stack(shared_postgres):
    """The first gateway believes forwarded addresses from loopback, and the second doesn't."""
    changed = "new_players=60/1, sign_ins=60/12, sockets_per_address=200"
    env = {"WORDRACE_RATE_LIMITS": "on", "WORDRACE_LIMITS": changed}
    with Stack(postgres=shared_postgres, gateways=0, env=env | EXEMPT) as running:
        for proxies in ("127.0.0.0/8", ""):
            running.add("gateway", {"WORDRACE_TRUSTED_PROXIES": proxies})
        running.wait_ready()
        yield running


def from_new_address():
    return {"x-forwarded-for": next(_addresses)}


async def allowed_before_refusal(ask, most):
    for count in range(most):
        if (response := await ask()).status_code == 429:
            assert refusal(response) == (429, "rate_limited")
            assert int(response.headers["retry-after"]) >= 1
            return count
    raise AssertionError(f"none of {most} was refused")


def test_a_rate_allows_its_burst_and_then_refills_evenly():
    now_s = 0.0
    limiter, rate = limits.Limiter(True, lambda: now_s), limits.Rate("tries", 3, per_minute=6)

    def allowed(who="ann"):
        for count in itertools.count():
            try:
                limiter.spend(rate, who)
            except Refusal:
                return count
        return None

    assert (allowed(), allowed("bob")) == (3, 3)
    now_s = 25
    assert allowed() == 2
    now_s = 1000
    assert allowed() == 3


def test_a_whole_ipv6_network_counts_as_one_address():
    key = address_key
    assert key("2001:db8::1") == key("2001:db8::ffff:2") != key("2001:db8:0:1::1")
    assert key("::ffff:192.0.2.1") == key("192.0.2.1") != key("::ffff:192.0.2.2")


def test_a_full_cache_forgets_what_was_put_longest_ago():
    recent = Recent(2)
    for key in "abac":
        recent.put(key, True)
    assert [recent.get(key) for key in "abc"] == [True, None, True]


async def test_a_class_of_40_behind_one_address_can_all_play(stack, stranger):
    school = from_new_address()

    async def post(player, path, body=None):
        response = await player.request("POST", path, body, school)
        assert response.is_success, response.text
        return response.json()

    async def race(player, match_id):
        if (await post(player, f"matches/{match_id}/join"))["status"] == "countdown":
            stack.skip_countdown()
        async with (
            player.connect("leaderboards/unsaid/challenge/easy", school),
            player.watch(match_id, headers=school) as watcher,
        ):
            await watcher.until(playing)
            for _ in range(30):
                await watcher.drop()
            await watcher.move({"n": 30, "type": "resign"})
            await watcher.until(lambda match: match["status"] == "finished")
        return (await post(player, f"matches/{match_id}/rematch"))["id"]

    async def table_of_eight():
        pupils = [
            Client(stranger.url, (await post(stranger, "players"))["token"]) for _ in range(8)
        ]
        match = await post(
            pupils[0], "matches", {"game": "unsaid", "mode": "challenge", "seats": 8}
        )
        return len(set(await asyncio.gather(*(race(each, match["id"]) for each in pupils))))

    assert await asyncio.gather(*(table_of_eight() for _ in range(5))) == [1] * 5
    assert await stranger.metric("wordrace_gateway_move_seconds_count") >= 40 * 31


async def test_new_players_are_limited_by_an_address_that_only_a_trusted_proxy_can_give(stack):
    proxied, direct = (f"{url}/api/v1/players" for url in stack.urls)
    one = from_new_address()
    async with httpx.AsyncClient(timeout=WAIT_S, trust_env=False) as http:
        assert await allowed_before_refusal(lambda: http.post(proxied, headers=one), 70) >= 60
        assert (await http.post(proxied, headers=from_new_address())).status_code == 201
        assert await allowed_before_refusal(
            lambda: http.post(direct, headers=from_new_address()), 70
        )
    assert [each.log.count("forwarded_address_ignored") for each in stack.gateways] == [0, 1]


async def test_an_exempt_network_has_no_limits_of_an_address_but_its_players_keep_theirs(stranger):
    inside, beside = ({"x-forwarded-for": f"192.0.2.{host}"} for host in (127, 128))
    made = [await stranger.request("POST", "players", None, inside) for _ in range(70)]
    assert {response.status_code for response in made} == {201}
    assert await allowed_before_refusal(
        lambda: stranger.request("POST", "players", None, beside), 70
    )
    player = Client(stranger.url, made[0].json()["token"])
    assert await allowed_before_refusal(lambda: player.request("POST", "me/link", None, inside), 40)
    match = await player.request("POST", "matches", {"game": "unsaid", "mode": "endless"}, inside)
    async with player.watch(match.json()["id"], headers=inside) as watcher:
        await watcher.send(drop(0))
        assert (await watcher.answer())["type"] == "ack"


async def test_matches_previews_sign_ins_and_account_changes_each_have_a_rate(ann):
    daily = {"game": "suit_spell", "mode": "daily"}
    path = f"matches/{(await ann.post('matches', daily))['id']}"
    assert await allowed_before_refusal(lambda: ann.request("POST", "matches", daily), 60) >= 29
    assert (
        await allowed_before_refusal(lambda: ann.request("GET", f"{path}/preview?cards=1"), 900)
        >= 60
    )
    assert await allowed_before_refusal(lambda: ann.request("POST", "me/link"), 40) >= 20
    guess, one = {"code": "guess"}, from_new_address()
    assert (
        await allowed_before_refusal(lambda: ann.request("POST", "sign-in", guess, one), 90) >= 60
    )


async def test_a_flood_of_moves_is_slowed_and_a_flood_of_frames_is_closed(ann):
    async with ann.watch(await ann.endless()) as watcher:
        for _ in range(300):
            await watcher.send(drop(0))
        answers = [await watcher.answer() for _ in range(300)]
        assert {answer.get("code") for answer in answers} == {None, "rate_limited"}
        assert sum(answer["type"] == "ack" for answer in answers) >= 120
        # All of them may be sent before a busy gateway reads the one that is too many.
        with contextlib.suppress(websockets.ConnectionClosed):
            for _ in range(5000):
                await watcher.send({"type": "ping"})
                await asyncio.sleep(0)
        assert await watcher.closed() == 4429
        with pytest.raises(websockets.ConnectionClosed):
            await watcher.send({"type": "ping"})


async def test_a_player_and_an_address_have_only_so_many_sockets(stranger, ann):
    path = f"matches/{await ann.endless()}"

    async def none_is_open():
        return await stranger.metric("wordrace_gateway_sockets") == 0

    for client, most in ((ann, 20), (stranger, 200)):
        one = from_new_address()
        sockets = await asyncio.gather(*(client.connect(path, one) for _ in range(most)))
        with pytest.raises(websockets.InvalidStatus) as denied:
            await client.connect(path, one)
        assert denied.value.response.status_code == 429
        await asyncio.gather(*(each.close() for each in sockets))
        await until(none_is_open)
        async with client.connect(path, one) as again:
            assert (await Watcher(again).read())["type"] == "snapshot"


async def test_a_player_with_50_open_matches_must_close_one_first(stack, ann):
    """Each gateway has its own rates, but the count of open matches is shared."""
    made = [await ann.at(url).challenge() for url in stack.urls for _ in range(25)]

    async def open_matches_are(count):
        return len((await ann.get("me/matches?state=open&limit=100"))["matches"]) == count

    await until(lambda: open_matches_are(50))
    endless = {"game": "unsaid", "mode": "endless"}
    assert await ann.refused("POST", "matches", endless) == (429, "too_many_matches")
    await ann.post(f"matches/{made[0]}/withdraw")
    await until(lambda: open_matches_are(49))
    await ann.endless()


async def test_a_spectator_who_stops_reading_is_dropped_while_the_player_plays_on(stack, ann):
    match_id = await ann.endless()
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    narrow.connect(("127.0.0.1", stack.gateways[0].port))
    stalled = await Client(ann.url).connect(f"matches/{match_id}", sock=narrow, ping_interval=None)
    stalled.transport.pause_reading()
    # Each protocol ping earns a pong of the same size, which piles up as updates would.
    pings = (b"\x89\xfd\0\0\0\0" + bytes(125)) * 500

    async with ann.watch(match_id) as player:
        while not await ann.metric("wordrace_gateway_slow_sockets_total"):
            stalled.transport.write(pings)
            await player.drop()
        await player.drop()
    stalled.transport.abort()


async def test_slow_bodies_sockets_in_all_and_an_address_s_requests_are_limited(stack):
    gateway = stack.add(
        "gateway", {"WORDRACE_TRUSTED_PROXIES": "127.0.0.0/8"}, "tests.gateway.small_limits"
    )
    gateway.wait_ready()
    client, board = Client(stack.urls[-1]), "leaderboards/unsaid/challenge/easy"

    reader, writer = await asyncio.open_connection("127.0.0.1", gateway.port)
    writer.write(b"POST /api/v1/players HTTP/1.1\r\nHost: test\r\nContent-Length: 2\r\n\r\n{")
    assert b" 408 " in await asyncio.wait_for(reader.readuntil(b"slow_body"), WAIT_S)
    writer.close()

    async with client.connect(board, from_new_address()), client.connect(board, from_new_address()):
        with pytest.raises(websockets.InvalidStatus) as denied:
            await client.connect(board, from_new_address())
    assert denied.value.response.status_code == 503

    one = from_new_address()
    assert await allowed_before_refusal(lambda: client.request("GET", board, None, one), 300) >= 100
    assert (await client.request("GET", board, None, from_new_address())).status_code == 200
