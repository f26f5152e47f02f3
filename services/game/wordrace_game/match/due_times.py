"""When a match next changes by time alone. `deadlines/` is what wakes it then."""

from wordrace_shared.contracts.dates import day_closes_ms, day_end_ms, day_of

from .state import Match, Seat

HOUR_MS = 3_600_000
COUNTDOWN_MS = 3_000
STANDARD_CLOCK_S = 240
WAITING_MS = HOUR_MS
ANYTIME_MS = 7 * 24 * HOUR_MS
# A score that is still being checked after this long may have been left by a worker that died.
RECHECK_MS = 3_000


def deadline_ms(match: Match) -> int | None:
    """When a seat or the match next runs out of time."""
    if match.status == "waiting":
        return match.created.ends_by_ms
    if match.over:
        return None
    soonest = match.deadline_ms
    if soonest is not None:
        for seat in match.seats:
            if (own_ms := seat_deadline_ms(match, seat)) is not None and own_ms < soonest:
                soonest = own_ms
    return soonest


def reminder_ms(match: Match) -> int | None:
    """When some worker must next look at the match, even if none holds it."""
    times = [seat.reviewed_at_ms + RECHECK_MS for seat in match.seats if seat.review == "checking"]
    return min(filter(None, (deadline_ms(match), *times)), default=None)


def seat_deadline_ms(match: Match, seat: Seat) -> int | None:
    """When the seat runs out of time, unless it has finished."""
    if seat.finished or seat.deadline_ms is None:
        return None
    if match.round and match.round.first_move_by_ms and not seat.moves:
        return min(match.round.first_move_by_ms, seat.deadline_ms)
    return seat.deadline_ms


def due_ms(match: Match) -> int | None:
    """When time alone next changes the match."""
    if match.status == "countdown":
        return match.starts_at_ms
    day = match.created.date
    if day is not None and not match.seed_out and (match.over or _left_open(match)):
        return day_closes_ms(day)
    return deadline_ms(match)


def counts_until_ms(match: Match) -> int | None:
    """When a Daily's moves stop counting for its day. None if it was begun after that day."""
    day = match.created.date
    if day is None or match.created.mode != "daily":
        return None
    if not match.info.archive:
        return day_closes_ms(day)
    if day_of(match.created_at_ms) > day:
        return None
    return day_closes_ms(day) if match.rules.archive_overtime else day_end_ms(day)


def scored_on_its_day(match: Match) -> bool:
    scores = (played for seat in match.seats for played in seat.moves if played.score is not None)
    first = next(scores, None)
    return first is not None and first.at_ms < (counts_until_ms(match) or 0)


def _left_open(match: Match) -> bool:
    """A Daily that is on a leaderboard must be open to checking, even if it is never finished."""
    return match.created.mode == "daily" and match.info.archive and scored_on_its_day(match)
