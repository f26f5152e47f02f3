"""When a tournament next needs attention, and when the next of a repeat starts."""

import datetime as dt
from zoneinfo import ZoneInfo

from wordrace_shared.contracts.dates import to_datetime, to_ms
from wordrace_shared.contracts.tournament_events import Series
from wordrace_shared.tournaments.state import Tournament

HOUR_MS = 3_600_000
# How long a tournament waits for its host, before its first round and between rounds.
LOBBY_MS = 6 * HOUR_MS
BETWEEN_MS = 2 * HOUR_MS

_DAYS = {"daily": 1, "weekly": 7}


def _awaits_round(state: Tournament) -> bool:
    return not (state.over or state.running or state.draw)


def next_round_ms(state: Tournament) -> int | None:
    """When the next round starts by itself, if it does."""
    created = state.created
    if not _awaits_round(state):
        return None
    if not state.rounds:
        return created.starts_at_ms
    return None if created.break_s is None else state.since_ms + created.break_s * 1000


def expires_ms(state: Tournament) -> int | None:
    if not _awaits_round(state) or next_round_ms(state) is not None:
        return None
    return state.since_ms + (BETWEEN_MS if state.rounds else LOBBY_MS)


def owes_next(state: Tournament) -> bool:
    """The next of a repeat is made as soon as this one has stopped waiting."""
    return state.series is not None and state.next_id is None and state.status != "waiting"


def due_ms(state: Tournament) -> int | None:
    if owes_next(state):
        return state.since_ms
    if state.draw:
        return state.drawn_at_ms
    if running := state.running:
        return running.deadline_ms
    return next_round_ms(state) or expires_ms(state)


def next_start_ms(series: Series, time_zone: str, after_ms: int) -> int:
    """It counts from the first start, so a time that one day lacks is back on the next."""
    if series.every == "hourly":
        return series.first_ms + ((after_ms - series.first_ms) // HOUR_MS + 1) * HOUR_MS
    first = to_datetime(series.first_ms).astimezone(ZoneInfo(time_zone))
    period = dt.timedelta(days=_DAYS[series.every])
    # Adding days to a local time keeps its wall clock, so the true count is one of these.
    count = (to_datetime(after_ms) - first) // period
    starts = (to_ms(first + each * period) for each in range(count, count + 3))
    return next(start for start in starts if start > after_ms)
