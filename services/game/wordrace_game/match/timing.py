"""When things fall due."""

from wordrace_shared.clock import day_end_ms

from .state import Match

HOUR_MS = 3_600_000
COUNTDOWN_MS = 3_000
STANDARD_CLOCK_S = 240
WAITING_MS = HOUR_MS
ANYTIME_MS = 7 * 24 * HOUR_MS
# A Daily can be played on for this long after its day, and its seed stays secret until then.
DAILY_OVERTIME_MS = HOUR_MS


def deadline_ms(match: Match) -> int | None:
    """When a seat or the match next runs out of time."""
    if match.status == "waiting":
        return match.created.ends_by_ms
    if match.over:
        return None
    soonest = match.deadline_ms
    if soonest is not None:
        for seat in match.seats:
            if not seat.finished and seat.deadline_ms is not None and seat.deadline_ms < soonest:
                soonest = seat.deadline_ms
    return soonest


def due_ms(match: Match) -> int | None:
    """When time alone next changes the match."""
    if match.status == "countdown":
        return match.starts_at_ms
    if match.over and not match.seed_out and match.created.date is not None:
        return day_end_ms(match.created.date) + DAILY_OVERTIME_MS
    return deadline_ms(match)
