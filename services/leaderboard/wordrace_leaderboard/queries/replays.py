"""Says which rows of a Daily's board have a replay that is still to come."""

from collections.abc import Sequence

from wordrace_shared.contracts.dates import DAILY_OVERTIME_MS, day_closes_ms, day_of, to_datetime
from wordrace_shared.wire.standings import LeaderboardEntry

from ..database import Connection


async def note_replay_times(
    db: Connection, series: str, entries: Sequence[LeaderboardEntry], now_ms: int
) -> None:
    found = await db.fetch(
        "SELECT match_id, day FROM dailies WHERE player_id = ANY($1) AND series = $2 AND day >= $3",
        *([entry.player.id for entry in entries], series, day_of(now_ms - DAILY_OVERTIME_MS)),
    )
    open_days = {row["match_id"]: row["day"] for row in found}
    for entry in entries:
        if day := open_days.get(entry.match_id):
            entry.replay_at = to_datetime(day_closes_ms(day))
