"""What each service's NATS user may do, under the configuration that deploy/ ships."""

import asyncio
from contextlib import asynccontextmanager

import nats
import pytest

from tests.support.stack import Stack
from wordrace_shared.contracts import subjects

LOG, STATE = subjects.log_stream(0), subjects.STATE_STREAM


@pytest.fixture(scope="module")
def servers(shared_postgres):
    with Stack(games=0, gateways=0, leaderboards=0, postgres=shared_postgres) as stack:
        yield stack


@asynccontextmanager
async def signed_in(servers, user):
    refusals = asyncio.Queue()
    url, inbox = servers.nats_url_for(user), subjects.inbox(user)
    async with await nats.connect(url, inbox_prefix=inbox, error_cb=refusals.put) as client:
        yield client, refusals


async def assert_refused(refusals, subject):
    refusal = str(await asyncio.wait_for(refusals.get(), 30)).lower()
    assert "permissions violation" in refusal
    assert subject.lower() in refusal


@pytest.mark.parametrize(
    ("user", "subject"),
    [
        ("gateway", f"$JS.API.STREAM.MSG.GET.{LOG}"),
        ("gateway", f"$JS.API.DIRECT.GET.{LOG}"),
        ("gateway", f"$JS.API.CONSUMER.CREATE.{LOG}"),
        ("gateway", f"$JS.API.STREAM.SNAPSHOT.{LOG}"),
        ("gateway", f"$JS.API.STREAM.MSG.GET.{STATE}"),
        ("gateway", "wr.log.0.match"),
        ("gateway", "wr.view.match"),
        ("leaderboard", f"$JS.API.STREAM.MSG.GET.{STATE}"),
        ("leaderboard", f"$JS.API.CONSUMER.CREATE.{STATE}"),
        ("leaderboard", f"$JS.API.CONSUMER.CREATE.{STATE}.name.wr.state.secret"),
        ("leaderboard", f"$JS.API.CONSUMER.DURABLE.CREATE.{STATE}.name"),
        ("leaderboard", f"$JS.API.STREAM.PURGE.{LOG}"),
        ("leaderboard", "wr.log.0.match"),
        ("leaderboard", subjects.ANY_WORKER),
        ("game", f"$JS.API.STREAM.DELETE.{LOG}"),
    ],
)
async def test_a_service_cannot_publish_beyond_its_job(servers, user, subject):
    async with signed_in(servers, user) as (client, refusals):
        await client.publish(subject, b"{}")
        await assert_refused(refusals, subject)


@pytest.mark.parametrize("user", ["gateway", "leaderboard"])
@pytest.mark.parametrize("subject", ["wr.log.0.*", "wr.state.*", "wr.inbox.game.>", "wr.>", ">"])
async def test_a_service_cannot_listen_to_the_game_services_traffic(servers, user, subject):
    async with signed_in(servers, user) as (client, refusals):
        await client.subscribe(subject)
        await assert_refused(refusals, subject)


async def test_the_leaderboard_reads_what_the_game_service_stores(servers):
    async with signed_in(servers, "game") as (client, _):
        await client.jetstream().add_stream(name=LOG, subjects=[subjects.log_partition(0)])
        await client.jetstream().publish("wr.log.0.match", b"event")
    async with signed_in(servers, "leaderboard") as (client, _):
        assert (await client.jetstream().get_msg(LOG, 1)).data == b"event"
