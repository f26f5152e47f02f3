"""The losses that a few requests can show, without reading the log."""

import asyncpg

from wordrace.backup import messages
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.condition import Trouble
from wordrace_shared.nats.bus import Bus

RESTORE = "Restore the last good backup with `wordrace restore`."


async def find_losses(bus: Bus, database: asyncpg.Connection) -> list[Trouble]:
    seen = {}
    if await database.fetchval("SELECT to_regclass('leaderboard.cursors')"):
        cursors = await database.fetch("SELECT partition, sequence FROM leaderboard.cursors")
        seen = {subjects.log_stream(partition): sequence for partition, sequence in cursors}
    states, lost = await messages.log_states(bus), 0
    for name in seen.keys() | states.keys():
        last, held = (states[name].last_seq, states[name].messages) if name in states else (0, 0)
        lost += max(last, seen.get(name, 0)) - held
    return [Trouble("data_lost", f"The log has lost {lost:,} entries. {RESTORE}")] if lost else []
