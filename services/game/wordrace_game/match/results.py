"""Who has won a match, and where each seat is placed."""

import math

from wordrace_shared.contracts import events as ev

from .skills import changes_in
from .state import Match, Seat


def verdict(match: Match) -> ev.Finished | ev.Cancelled:
    """How the match ends if nobody moves again."""
    seats, created = match.seats, match.created
    if match.in_round and not seats[0].moves:
        return ev.Cancelled("too_few_moves")
    if created.mode != "challenge" or match.in_round:
        result = ev.SeatResult(0, seats[0].position.score, place=1, resigned=seats[0].resigned)
        return ev.Finished(winners=(), results=(result,))
    if not _counts(match):
        return ev.Cancelled("too_few_moves")

    quits = [_quit_at(match, seat) for seat in seats]
    keys = [(-quits[number], *_merit(match, seat)) for number, seat in enumerate(seats)]
    places = [1 + sum(other < key for other in keys) for key in keys]
    forfeits = [quit_at < math.inf for quit_at in quits]
    changes = changes_in(match, places, forfeits) if created.rated else [None] * len(seats)
    results = tuple(
        ev.SeatResult(n, seat.position.score, places[n], forfeits[n], changes[n])
        for n, seat in enumerate(seats)
    )
    return ev.Finished(tuple(n for n, place in enumerate(places) if place == 1), results)


def last_standing(match: Match) -> int | None:
    """The seat that has won whatever it does now, because all of its rivals have resigned."""
    seats = match.seats
    orders = [seat.resign_order or math.inf for seat in seats]
    if not match.rules.resign_in_order or len(seats) < 2 or orders.count(math.inf) > 1:
        return None
    if match.seats_open or not _counts(match):
        return None
    return orders.index(max(orders))


def cannot_count(match: Match) -> bool:
    """A challenge whose seats are open, and all of whose players ran out of time with no move."""
    return match.seats_open and all(seat.finished and not seat.moves for seat in match.seats)


def _counts(match: Match) -> bool:
    """Enough seats have moved for the race to have a result."""
    return sum(bool(seat.moves) for seat in match.seats) >= (1 if match.created.rated else 2)


def _quit_at(match: Match, seat: Seat) -> float:
    """The earlier the worse, and infinite for a seat that stayed.

    A rated seat that never moved is taken to have resigned as the race ended.
    """
    absent = match.created.rated and not seat.moves
    if not (seat.resigned or absent):
        return math.inf
    if not match.rules.resign_in_order:
        return 0
    if (last := last_standing(match)) is not None and match.seats[last] is seat:
        return math.inf
    return seat.resign_order or len(match.seats)


def _merit(match: Match, seat: Seat) -> tuple[float, float]:
    """Lower is better."""
    score = seat.position.score
    taken_ms = seat.moves[-1].at_ms - (seat.starts_at_ms or 0) if seat.moves else math.inf
    # Resigning at once must not beat a rated rival who then had no reason to move.
    forfeit = match.created.rated and not all(each.moves for each in match.seats)
    timed = match.info.ties_by_time and not forfeit
    return math.inf if score is None else -score, taken_ms if timed else 0
