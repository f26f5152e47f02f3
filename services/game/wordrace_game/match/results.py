"""Who won, and what a match earns its players."""

import datetime as dt
import math

from wordrace_shared.contracts import events as ev
from wordrace_shared.contracts.dates import day_of

from .due_times import STANDARD_CLOCK_S, scored_on_its_day
from .skills import skill_changes
from .state import Match, Seat


def verdict(match: Match) -> ev.Finished | ev.Cancelled:
    """How the match ends if nobody moves again."""
    seats, created = match.seats, match.created
    if match.in_round and not seats[0].moves:
        return ev.Cancelled("too_few_moves")
    if created.mode != "challenge" or match.in_round:
        result = ev.SeatResult(0, seats[0].position.score, place=1, resigned=seats[0].resigned)
        return ev.Finished(winners=(), results=(result,))
    if sum(bool(seat.moves) for seat in seats) < (1 if created.rated else 2):
        return ev.Cancelled("too_few_moves")

    resigned = [seat.resigned or (created.rated and not seat.moves) for seat in seats]
    keys = [(resigned[number], *_merit(match, seat)) for number, seat in enumerate(seats)]
    places = [1 + sum(other < key for other in keys) for key in keys]
    skills = [seat.skill for seat in seats if seat.skill is not None]
    changes = skill_changes(skills, places) if created.rated else [None] * len(seats)
    results = tuple(
        ev.SeatResult(n, seat.position.score, places[n], resigned[n], changes[n])
        for n, seat in enumerate(seats)
    )
    return ev.Finished(tuple(n for n, place in enumerate(places) if place == 1), results)


def _merit(match: Match, seat: Seat) -> tuple[float, float]:
    """Lower is better."""
    score = seat.position.score
    taken_ms = seat.moves[-1].at_ms - (seat.starts_at_ms or 0) if seat.moves else math.inf
    # Resigning at once must not beat a rated rival who then had no reason to move.
    forfeit = match.created.rated and not all(each.moves for each in match.seats)
    timed = match.info.ties_by_time and not forfeit
    return math.inf if score is None else -score, taken_ms if timed else 0


def counts_as_it_goes(match: Match) -> bool:
    """A Daily with no deadline may never be finished, so each of its moves counts at once."""
    return match.created.mode == "daily" and match.info.archive


def earnings(match: Match, number: int, at_ms: int) -> list[ev.Event]:
    """The seat's standing for its player's statistics and for the leaderboards."""
    seat, created = match.seats[number], match.created
    score = seat.position.score
    if score is None or not seat.moves:
        return []
    day: dt.date = day_of(at_ms)
    on_day = False
    ranked = created.mode != "challenge" or (
        created.pace == "live" and created.clock_s == STANDARD_CLOCK_S and not match.in_round
    )
    if created.mode == "daily" and created.date is not None:
        on_day = not match.info.archive or scored_on_its_day(match)
        ranked = not match.info.archive or day == created.date
        day = created.date

    events: list[ev.Event] = [ev.Scored(number, score, match.game.tags(seat.position), on_day)]
    if ranked and not seat.bot:
        reached_ms = next(played.at_ms for played in seat.moves if played.score == score)
        events.append(ev.Ranked(number, score, reached_ms, day))
    return events
