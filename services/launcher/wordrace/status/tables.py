"""What PostgreSQL holds, and how far that is behind the log."""

from datetime import UTC, datetime

import asyncpg
from msgspec import Struct

from wordrace.backup import messages
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.wellness import judge_lag
from wordrace_shared.nats import streams
from wordrace_shared.nats.bus import Bus
from wordrace_shared.wire.status import Lag, Status

COUNTS = """
SELECT (SELECT count(*) FROM gateway.players WHERE NOT erased),
       (SELECT count(*) FROM leaderboard.matches),
       (SELECT count(DISTINCT match_id) FROM leaderboard.seats WHERE open)
"""


class _Dated(Struct):
    class Message(Struct):
        time: datetime

    message: Message


async def count_rows(database: asyncpg.Connection, status: Status) -> None:
    status.players, status.matches, status.open_matches = (await database.fetch(COUNTS))[0]


async def measure_lag(bus: Bus, database: asyncpg.Connection, status: Status) -> None:
    states = await messages.log_states(bus)
    status.disk.log_bytes = sum(state.bytes for state in states.values())
    cursors = await database.fetch("SELECT partition, sequence FROM leaderboard.cursors")
    projected = {subjects.log_stream(partition): sequence for partition, sequence in cursors}
    lag = Lag(0, 0)
    for stream, state in states.items():
        done = projected.get(stream, 0)
        if state.messages and state.last_seq > done:
            lag.entries += state.last_seq - done
            lag.seconds = max(lag.seconds, await _wait_of_next_s(bus, stream, done))
    status.projection_lag = lag
    judge_lag(status)


async def _wait_of_next_s(bus: Bus, stream: str, after: int) -> float:
    which = {"seq": after + 1, "next_by_subj": "wr.log.>"}
    try:
        found = await streams.api(bus, f"STREAM.MSG.GET.{stream}", which, _Dated)
    except streams.StreamError:
        return 0  # It is lost, which is a problem of its own.
    return round((datetime.now(UTC) - found.message.time).total_seconds(), 1)
