"""The client behind a reverse proxy."""

import pytest

from tests.support.proxy import ReverseProxy
from tests.support.stack import Stack
from wordrace.client import Client, Refused, Unavailable
from wordrace.client.blocked import blame_proxy
from wordrace.client.errors import no_answer

PREFIX = "/games/wörter"


@pytest.fixture(scope="module")
def mounted(shared_postgres):
    env = {"WORDRACE_PUBLIC_URL": f"https://example.org{PREFIX}"}
    with Stack(postgres=shared_postgres, leaderboards=0, env=env) as running:
        yield running


@pytest.fixture
def front(mounted):
    with ReverseProxy() as proxy:
        proxy.mount(mounted, "/games/w%C3%B6rter")
        yield proxy
    assert proxy.strays == []


@pytest.fixture
async def cy(front):
    async with Client(f"{front.url}{PREFIX}/") as client:
        await client.register()
        yield client


async def follow(front, match_id, token):
    async with Client(front.url + PREFIX, token, patience_s=0.2) as hasty, hasty.connect(match_id):
        pass


@pytest.mark.parametrize("strips", [True, False])
async def test_it_plays_under_a_path(front, cy, strips):
    front.strips_prefix = strips
    match = await cy.create_match("unsaid", "endless")
    async with cy.connect(match.id) as live:
        await live.drop(3)
    assert (await cy.match(match.id)).seats[0].moves == 1


@pytest.mark.parametrize(
    ("treatment", "seen"),
    [
        ("strip", "plain GET"),
        (403, "answered with 403"),
        (502, "answered with 502"),
        pytest.param("hang", "no answer", marks=pytest.mark.long),
        ("close", "no answer"),
    ],
)
async def test_it_names_a_proxy_that_drops_sockets(mounted, front, cy, treatment, seen):
    match = await cy.create_match("unsaid", "endless")
    front.sockets = treatment
    with pytest.raises(Unavailable, match=f"a proxy is dropping WebSockets: .*{seen}") as raised:
        await follow(front, match.id, cy.token)
    assert raised.value.code == "websockets_blocked"
    assert mounted.gateways[0].log.count("websockets_blocked") == 1


async def test_it_blames_no_proxy_if_the_server_came_back_just_as_it_gave_up(front, cy):
    match = await cy.create_match("unsaid", "endless")
    socket_url = f"ws{front.url.removeprefix('http')}{PREFIX}/api/v1/matches/{match.id}/ws"
    assert await blame_proxy(no_answer(ConnectionRefusedError()), socket_url, {}) is None
    assert sum("socket-check" in path for path in front.paths) == 1


async def test_it_blames_no_proxy_for_a_refusal_or_for_a_server_that_is_down(mounted, front, cy):
    match = await cy.create_match("unsaid", "endless")
    with pytest.raises(Refused, match="unauthorized"):
        async with Client(front.url + PREFIX, "wrong") as stranger, stranger.connect(match.id):
            pass
    mounted.gateways[0].kill()
    with pytest.raises(Unavailable) as raised:
        await follow(front, match.id, cy.token)
    assert raised.value.code == "unavailable"
    mounted.gateways[0].start()
    mounted.wait_ready()
