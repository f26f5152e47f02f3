"""Which services and NATS nodes answer, and what they say of themselves."""

import msgspec

from wordrace import roll_call
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.errors import NoReply
from wordrace_shared.contracts.queries import GetLiveMatches
from wordrace_shared.contracts.wellness import judge_services, judge_storage
from wordrace_shared.nats.bus import Bus
from wordrace_shared.nats.heartbeats import Workers
from wordrace_shared.wire.status import Service, Status

LISTEN_PERIODS = 1.5
QUERY_TIMEOUT_S = 5


async def call_services(bus: Bus, status: Status) -> None:
    workers = Workers()
    await workers.listen(bus)
    gateways = await roll_call.gateways(bus, LISTEN_PERIODS)
    games = len(workers.formats())
    status.services |= {
        "gateway": Service(bool(gateways), len(gateways)),
        "game": Service(bool(games), games),
        "leaderboard": Service(await _leaderboard_answers(bus)),
    }
    judge_services(status)
    status.complain(*(gateway.trouble for gateway in gateways))
    judge_storage(status, workers.storages())


async def _leaderboard_answers(bus: Bus) -> bool:
    """Even a refusal, which it gives while PostgreSQL is away, shows that it runs."""
    query = msgspec.json.encode(GetLiveMatches(limit=1))
    try:
        await bus.request(subjects.QUERY, query, QUERY_TIMEOUT_S)
    except NoReply:
        return False
    return True
