"""A gateway with nothing behind it."""

import asyncio
import socket

import pytest

from tests.gateway.clients import WAIT_S, Client, until
from tests.gateway.host import run_admin
from wordrace_gateway.http import heads, server
from wordrace_shared.contracts.errors import Refusal


async def test_without_nats_a_gateway_is_alive_but_not_ready_and_admin_says_why(new_stack):
    stack = new_stack(games=0, gateways=0, leaderboards=0)
    stack.nats.stop()
    gateway = stack.add("gateway")
    stranger = Client(stack.url)
    with pytest.raises(Refusal, match="NATS can't be reached, so nothing was changed"):
        await run_admin(stack, "ban", "anybody")

    async def listening():
        return "listening" in gateway.log

    await until(listening)
    assert await stranger.get("/healthz") == {"alive": True}
    for path in ("/readyz", "today"):
        assert await stranger.refused("GET", path) == (503, "unavailable")
    stack.nats.start()

    async def has_nats():
        return (await stranger.request("GET", "/readyz")).json().get("nats")

    await until(has_nats)
    assert (await stranger.request("GET", "/readyz")).status_code == 503
    gateway.stop()
    assert gateway.exit_code == 0


async def test_a_head_that_never_ends_is_closed_but_a_slow_reply_is_not(monkeypatch):
    monkeypatch.setattr(heads, "MAX_HEAD_WAIT_S", 1)
    stop, answer = asyncio.Event(), asyncio.Event()

    async def app(scope, receive, send):
        await answer.wait()
        await send({"type": "http.response.start", "status": 204})
        await send({"type": "http.response.body"})

    with socket.create_server(("127.0.0.1", 0)) as listener:
        peers = [await asyncio.open_connection(*listener.getsockname()) for _ in range(3)]
        head = b"GET / HTTP/1.1\r\nHost: test\r\n\r\n"
        for (_, writer), sent in zip(peers, (head, head[:-2], b""), strict=True):
            writer.write(sent)
        serving = asyncio.create_task(server.serve(app, listener, [], stop))
        async with asyncio.timeout(WAIT_S):
            assert [await reader.read() for reader, _ in peers[1:]] == [b"", b""]
            answer.set()
            assert b"204" in await peers[0][0].readline()
        for _, writer in peers:
            writer.close()
        stop.set()
        await serving
