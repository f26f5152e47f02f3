"""Makes news slow, so that a test which doesn't wait for it fails far more often.

WORDRACE_TEST_LAG names the kinds of lag, with commas between them.
"""

import asyncio
import os
from collections import deque

from uvicorn.protocols.http.h11_impl import RequestResponseCycle

from wordrace_shared.nats.bus import Bus

LAG_S = 0.25
# For each kind but "requests": the service that hears late, and the start of the late subjects.
LATE = {
    "gateways": ("gateway", "wr.gateways."),
    "boards": ("gateway", "wr.board."),
    "projections": ("leaderboard", "wr.inbox.leaderboard."),
    "heartbeats": ("game", "wr.workers"),
    "commands": ("game", "wr.cmd."),
}


def install(service):
    kinds = set(os.environ.get("WORDRACE_TEST_LAG", "").replace(",", " ").split())
    late = [LATE[kind] for kind in kinds - {"requests"}]
    if starts := tuple(start for hearer, start in late if hearer == service):
        _delay_messages(starts)
    if "requests" in kinds:
        _delay_requests()


def _delay_messages(starts):
    subscribe = Bus.subscribe

    def subscribe_late(bus, subject, handler, queue=""):
        waiting = deque()

        def hear(message):
            waiting.append(message)
            # Timers that fall due together run in any order, so each takes the oldest message.
            asyncio.get_running_loop().call_later(LAG_S, lambda: handler(waiting.popleft()))

        return subscribe(bus, subject, hear if subject.startswith(starts) else handler, queue)

    Bus.subscribe = subscribe_late


def _delay_requests():
    """Only a browser's, as a test's own client always waits for its answer."""
    run_asgi = RequestResponseCycle.run_asgi

    async def run_late(cycle, app):
        if b"Mozilla" in dict(cycle.scope["headers"]).get(b"user-agent", b""):
            await asyncio.sleep(LAG_S)
        await run_asgi(cycle, app)

    RequestResponseCycle.run_asgi = run_late
