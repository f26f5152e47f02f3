import socket
from base64 import b64decode
from datetime import UTC, datetime, timedelta

import asyncpg
import nats
import pytest

from tests.support.clock import OffsetClock
from tests.support.stack import wait_until

BARE = {"games": 0, "gateways": 0, "leaderboards": 0}


async def test_both_servers_keep_their_data_and_their_ports_through_a_kill(new_stack):
    stack = new_stack(**BARE, own_postgres=True)
    async with await nats.connect(stack.nats_url) as client:
        await client.jetstream().add_stream(name="KEPT", subjects=["kept"])
        await client.jetstream().publish("kept", b"move")
    database = await asyncpg.connect(stack.database_url)
    await database.execute("CREATE TABLE kept AS SELECT 7 AS score")
    await database.close()

    for server in (stack.nats, stack.postgres):
        server.pause()
        server.kill()
        server.start()
    stack.wait_ready()

    async with await nats.connect(stack.nats_url) as client:
        assert (await client.jetstream().get_msg("KEPT", 1)).data == b"move"
    database = await asyncpg.connect(stack.database_url)
    assert await database.fetchval("SELECT score FROM kept") == 7
    await database.close()


async def test_neither_server_lets_anyone_in_without_a_password(new_stack):
    stack = new_stack(**BARE)
    with pytest.raises(asyncpg.InvalidPasswordError):
        await asyncpg.connect(stack.database_url, password="guess")
    with socket.create_connection(("127.0.0.1", stack.nats.port)) as connection:
        connection.sendall(b"CONNECT {}\r\nPING\r\n")
        assert b"Authorization Violation" in connection.makefile("rb").read()


@pytest.mark.long
async def test_a_cluster_keeps_a_write_when_its_leader_is_killed(new_stack):
    stack = new_stack(**BARE, cluster=True)
    async with await nats.connect(stack.nats_url.split(",")) as client:
        log = client.jetstream(timeout=30)
        await log.add_stream(name="KEPT", subjects=["kept"], num_replicas=3)
        first = stack.nats_leader("KEPT")
        await log.publish("kept", b"move")
    first.kill()
    kept = wait_until(lambda: stack.ask_jetstream("STREAM.MSG.GET.KEPT", {"seq": 1}))
    assert b64decode(kept["message"]["data"]) == b"move"


def test_every_reader_of_a_stacks_clock_sees_it_move(new_stack):
    eve = datetime(2026, 10, 31, 23, 59, tzinfo=UTC)
    began = datetime.now(UTC)
    stack = new_stack(**BARE, now=eve)
    reader = OffsetClock(stack.folder / "clock")
    stack.advance(3600)
    seen = datetime.fromtimestamp(reader() / 1000, UTC)
    elapsed = datetime.now(UTC) - began + timedelta(milliseconds=1)  # The clock rounds down.
    assert timedelta(hours=1) <= seen - eve <= timedelta(hours=1) + elapsed
