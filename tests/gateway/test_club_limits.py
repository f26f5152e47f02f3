"""The rates of clubs, which must stop a guesser and never a room full of players."""

import asyncio
import contextlib
import itertools
from collections import Counter

import httpx
import pytest

from tests.gateway.clients import WAIT_S, Client
from tests.gateway.evenings import Follower, new_party
from tests.support.stack import Stack

WRONG = {"code": "222222"}
_addresses = (f"192.0.2.{number}" for number in itertools.count(1))


@pytest.fixture(scope="module")
def stack(shared_postgres):
    env = {"WORDRACE_RATE_LIMITS": "on", "WORDRACE_TRUSTED_PROXIES": "127.0.0.0/8"}
    with Stack(postgres=shared_postgres, leaderboards=0, env=env) as running:
        yield running


def network(stack):
    """A client at an address of its own, which keeps its connections open."""
    headers, url = {"x-forwarded-for": next(_addresses)}, f"{stack.url}/api/v1/"
    return httpx.AsyncClient(
        base_url=url, headers=headers, timeout=WAIT_S, trust_env=False, verify=False
    )


async def statuses(ask, count):
    return Counter([(await ask()).status_code for _ in range(count)])


async def test_wrong_codes_are_limited_for_a_player_and_then_for_their_address(stack, stranger):
    party = await new_party(stranger, 0)
    right = {"code": party.club["code"]}
    async with network(stack) as school:

        def join(player, body):
            return school.post("clubs/join", json=body, headers=player.headers)

        guesser = await stranger.register()
        guesses = await asyncio.gather(*(join(guesser, WRONG) for _ in range(40)))
        assert 20 <= sum(guess.status_code == 404 for guess in guesses) < 25
        assert (await statuses(lambda: join(guesser, WRONG), 100))[429] > 90
        assert (await join(guesser, right)).status_code == 429
        wrong = 0
        for _ in range(20):
            neighbour = await stranger.register()
            wrong += (await statuses(lambda each=neighbour: join(each, WRONG), 20))[404]
        assert 275 <= wrong < 400
        newcomer = await stranger.register()
        assert (await statuses(lambda: join(newcomer, WRONG), 15))[429]
        assert (await school.get(f"club-codes/{right['code']}")).status_code == 200
    assert (await party.admit(await stranger.register()))["role"] == "member"


@pytest.mark.long
async def test_look_ups_share_a_limit_that_never_shuts_a_member_out(stack, stranger):
    party = await new_party(stranger, 0)
    code = party.club["code"]
    async with network(stack) as school:
        places = itertools.cycle(
            ["club-codes/222222", "club-codes/2/qr.svg", f"{stack.url}/c/222222"]
        )
        await statuses(lambda: school.get(next(places)), 600)
        # The bucket gains one each second, so a single try could fall just after that.
        strangers, members = Counter(), Counter()
        for _ in range(40):
            await school.get("club-codes/222222")
            for seen, headers in ((strangers, {}), (members, party.owner.headers)):
                seen[(await school.get(f"club-codes/{code}", headers=headers)).status_code] += 1
        assert strangers[429] and members == {200: 40}


async def test_reactions_and_new_clubs_have_a_rate_and_a_host_can_hide_dozens(stack, stranger):
    party = await new_party(stranger, 1)
    path, member = await party.lobby(), party.members[0]
    async with network(stack) as home:

        def asking(player, method, place, body):
            return lambda: home.request(method, place, json=body, headers=player.headers)

        sent = await statuses(asking(member, "POST", f"{path}/reactions", {"emoji": "wow"}), 15)
        assert sent[204] >= 5 and sent[429]
        made = await statuses(asking(member, "POST", "clubs", {"name": "More"}), 25)
        assert made[201] >= 20 and made[429]
        hide = asking(party.owner, "PATCH", party.member(member), {"name_hidden": True})
        assert await statuses(hide, 60) == {200: 60}


@pytest.mark.long
async def test_a_room_of_200_who_all_mistype_get_in_at_once_with_three_sockets_each(
    stack, stranger
):
    party = await new_party(stranger, 0)
    path, room = await party.lobby(), {"x-forwarded-for": next(_addresses)}
    code = party.club["code"]

    async def arrive(held):
        made = (await stranger.request("POST", "players", None, room)).json()
        player = Client(stack.url, made["token"], made["id"])
        for method, place, body, status in (
            ("GET", "/c/222222", None, 200),
            ("GET", "club-codes/222222", None, 404),
            ("POST", "clubs/join", WRONG, 404),
            ("GET", f"/c/{code}", None, 200),
            ("GET", f"club-codes/{code}", None, 200),
            ("POST", "clubs/join", {"code": code}, 200),
            ("POST", f"{path}/join", None, 200),
        ):
            assert (await player.request(method, place, body, room)).status_code == status, place
        for place in (party.path, party.path, path):
            socket = await held.enter_async_context(player.connect(place, room, max_queue=None))
        assert (await Follower(socket).snapshot(lambda seen: seen["you"] is not None))["you"] < 200

    async with contextlib.AsyncExitStack() as held:
        await asyncio.gather(*(arrive(held) for _ in range(200)))
        assert len((await party.owner.get(path))["standings"]) == 200
        assert await party.owner.refused("POST", f"{path}/join") == (409, "tournament_full")
