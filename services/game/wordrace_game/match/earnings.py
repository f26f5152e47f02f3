"""What a match earns its players: statistics, a day of a streak, and a place on a leaderboard."""

from wordrace_shared.contracts import events as ev
from wordrace_shared.contracts.dates import day_of
from wordrace_shared.contracts.review_events import Reviewed

from .conduct import too_quick
from .due_times import STANDARD_CLOCK_S, counts_until_ms, scored_on_its_day
from .state import Match, Seat


def counts_as_it_goes(match: Match) -> bool:
    """A Daily with no deadline may never be finished, so each of its moves counts at once."""
    return match.created.mode == "daily" and match.info.archive


def earnings(match: Match, number: int, at_ms: int) -> list[ev.Event]:
    """The seat's standing for its player's statistics and for the leaderboards."""
    seat, created = match.seats[number], match.created
    score = seat.position.score
    if score is None or not _has_played(match, seat):
        return []
    own_day = created.date if created.mode == "daily" else None
    on_day = own_day is not None and (not match.info.archive or scored_on_its_day(match))
    events: list[ev.Event] = [ev.Scored(number, score, match.game.tags(seat.position), on_day)]
    if _ranks(match, seat, at_ms):
        reached_ms = next(played.at_ms for played in seat.moves if played.score == score)
        timed = match.rules.timed_scores and created.mode == "challenge"
        taken_ms = reached_ms - (seat.starts_at_ms or 0) if timed else None
        events.append(ev.Ranked(number, score, reached_ms, own_day or day_of(at_ms), taken_ms))
        if match.screened and seat.review is None and too_quick(match, seat):
            events.append(Reviewed(number, "checking"))
    return events


def ranked_score(match: Match, seat: Seat) -> int | None:
    """The score that a finished match has left on the leaderboards."""
    if match.outcome is None or not _has_played(match, seat) or is_set_aside(seat):
        return None
    ranked = (played.score for played in reversed(seat.moves) if _ranks(match, seat, played.at_ms))
    return next(ranked, None)


def is_set_aside(seat: Seat) -> bool:
    """Views show a score that is only being checked as it will nearly always turn out."""
    return seat.review in ("held", "unranked")


def _has_played(match: Match, seat: Seat) -> bool:
    return bool(seat.moves) and (not match.rules.must_play or match.game.has_played(seat.position))


def _ranks(match: Match, seat: Seat, at_ms: int) -> bool:
    created = match.created
    if seat.bot:
        return False
    if counts_as_it_goes(match):
        return at_ms < (counts_until_ms(match) or 0)
    return created.mode != "challenge" or (
        created.pace == "live" and created.clock_s == STANDARD_CLOCK_S and not match.in_round
    )
