"""A match as one viewer sees it, and the updates that lead from one view to the next."""

import datetime as dt
from collections.abc import Hashable, Sequence
from operator import attrgetter
from typing import Any

from msgspec import Struct

from wordrace_shared.contracts import events as ev
from wordrace_shared.contracts import ratings
from wordrace_shared.contracts.dates import day_closes_ms, day_end_ms, to_datetime

from ..rules.game import Fields
from . import series
from .due_times import counts_until_ms
from .earnings import is_set_aside, ranked_score
from .results import last_standing
from .skills import is_newcomers_forfeit
from .state import Match, Seat, commitment_to

_resign_order = attrgetter("resign_order")
_CARRIED_BY_UPDATES = frozenset({ev.Moved, ev.TimedOut, ev.Scored, ev.Ranked})


def snapshot(match: Match, viewer: int | None) -> Fields:
    """A `wire.matches.Match`, with the names left for the gateway to fill."""
    created = match.created
    return {
        "id": match.id,
        "game": created.game,
        "mode": created.mode,
        "level": created.level,
        "rules": created.rules,
        "version": match.version,
        "status": match.status,
        "pace": created.pace,
        "rated": created.rated,
        "listed": created.listed,
        "capacity": match.seating.capacity,
        "clock_s": created.clock_s,
        "date": created.date,
        "created_at": moment(match.created_at_ms),
        "starts_at": moment(match.starts_at_ms),
        "deadline": moment(match.deadline_ms),
        "commitment": commitment_to(created.seed),
        "seed": created.seed if match.seed_out else None,
        "you": viewer,
        "winners": match.outcome.winners if match.outcome else (),
        "won_by": None if match.over else last_standing(match),
        "rating_note": _rating_note(match),
        "day": _day(match),
        "cancel_reason": match.cancel_reason,
        "next_match_id": match.next_match_id,
        "rematch_of": created.rematch_of,
        "tournament_id": match.round.tournament_id if match.round else None,
        "seats": [whole_seat(match, viewer, number) for number in range(len(match.seats))],
        **_lobby(match),
        "series": series.shown(match),
        **match.game.match_fields(match, viewer),
    }


def _lobby(match: Match) -> Fields:
    seating = match.seating

    def player(player_id: str) -> Fields:
        number = match.seat_of(player_id)
        return _unnamed(player_id, number is not None and match.seats[number].bot)

    declined = [each for each in seating.gone("declined") if match.seat_of(each) is None]
    # The first release's gateway fails on this key. No match has terms while one is running.
    start = {"start": "manual" if seating.manual else "auto"} if seating.terms else {}
    hosted = match.created.mode == "challenge" and not (match.created.rated or match.in_round)
    return {
        "host": player(seating.host) if hosted else None,
        "host_away": seating.host_away and match.status == "waiting",
        **start,
        "view": "fair" if match.in_step else "open",
        "invited": [player(each) for each in seating.kept if match.seats_open],
        "declined": [player(each) for each in declined],
        "removed_ids": seating.gone("removed"),
        "free_seats": match.free_seats,
    }


def _rating_note(match: Match) -> str | None:
    if not match.created.rated or match.cancel_reason:
        return None
    if match.met.spent:
        return "met_twice"
    if match.outcome is None:
        return None
    if any(map(is_set_aside, match.seats)):
        return "review"
    forfeits = [result.resigned for result in match.outcome.results]
    places = [result.place for result in match.outcome.results]
    return "forfeit" if is_newcomers_forfeit(match, places, forfeits) else None


def _day(match: Match) -> Fields | None:
    day = match.created.date
    if day is None or match.created.mode != "daily":
        return None
    return {
        "ends_at": moment(day_end_ms(day)),
        "closes_at": moment(day_closes_ms(day)),
        "counts_until": moment(counts_until_ms(match)),
    }


def player_of(seat: Seat) -> Fields:
    return _unnamed(seat.player_id, seat.bot)


def _unnamed(player_id: str, bot: bool) -> Fields:
    return {"id": player_id, "name": "", "bot": bot}


def play_of(match: Match, viewer: int | None, number: int) -> Fields:
    """The fields of a seat that moves change."""
    return _plays(match, (viewer,), number, ())[0].fields


def difference(number: int, old: Fields, new: Fields) -> Fields:
    change = {key: value for key, value in new.items() if value != old[key]}
    change["seat"] = number
    return change


class _Play(Struct, eq=False, gc=False):
    """The part of a seat's view that moves change, and all that decides it."""

    position: Any
    sight: Hashable
    moves: int
    finished: bool
    fields: Fields


class Update(Struct, tag_field="type", tag="update", gc=False):
    version: int
    status: str
    seats: list[Fields]


class Updates:
    """Makes one match's update frames. Viewers who see a seat alike share the work on it."""

    __slots__ = ("_shown", "_version")

    def __init__(self) -> None:
        self._version = 0
        # By seat, and then by viewer.
        self._shown: list[list[_Play]] = []

    def frames(
        self, before: Match | None, after: Match, events: Sequence[ev.Event]
    ) -> list[Update]:
        """One for each seat and then the spectators', or none if viewers need a snapshot."""
        if before is None or not _carried_by_updates(before, after, events):
            self._shown, self._version = [], 0
            return []
        viewers = (*range(len(after.seats)), None)
        if self._version != before.version:
            self._shown = [_plays(before, viewers, n, ()) for n in range(len(after.seats))]
        self._version = version = after.version

        updates = [Update(version, after.status, []) for _ in viewers]
        for number, olds in enumerate(self._shown):
            news = _plays(after, viewers, number, olds)
            if news == olds:
                continue
            self._shown[number] = news
            changes: dict[tuple[_Play, _Play], Fields] = {}
            for place, new in enumerate(news):
                if new is not (old := olds[place]):
                    if (change := changes.get((old, new))) is None:
                        change = changes[old, new] = difference(number, old.fields, new.fields)
                    if len(change) > 1:
                        updates[place].seats.append(change)
        return updates


def _carried_by_updates(before: Match, after: Match, events: Sequence[ev.Event]) -> bool:
    """Released clients take `resigned` only from a snapshot."""
    if not _CARRIED_BY_UPDATES.issuperset(map(type, events)):
        return False
    return not any(map(_resign_order, after.seats)) or (
        [*map(_resign_order, after.seats)] == [*map(_resign_order, before.seats)]
        and last_standing(before) == last_standing(after)
    )


def _plays(
    match: Match, viewers: Sequence[int | None], number: int, known: Sequence[_Play]
) -> list[_Play]:
    """One seat as each viewer sees it. What is `known`, all of one version, is not made again."""
    seat, look = match.seats[number], match.game.look
    if known and (known[0].moves != len(seat.moves) or known[0].finished != seat.finished):
        known = ()
    plays = []
    for viewer in viewers:
        position, sight = look(match, viewer, number)
        for play in known:
            if play.position is position and play.sight == sight:
                break
        else:
            play = _rendered(match, seat, position, sight)
            known = (*known, play)
        plays.append(play)
    return plays


def _rendered(match: Match, seat: Seat, position: Any, sight: Hashable) -> _Play:
    game, moves = match.game, len(seat.moves)
    race = game.race if _is_broadcast(match) else None
    fields = game.render(position, sight)
    fields.setdefault("moves", moves)
    fields["finished"] = seat.finished
    fields["live_score"] = seat.position.score if race else None
    fields["live_left"] = race.left(seat.position) if race else None
    return _Play(position, sight, moves, seat.finished, fields)


def _is_broadcast(match: Match) -> bool:
    """A round's scores come by its tournament, and an anytime rival is met only as a ghost."""
    return match.created.pace == "live" and match.round is None


def whole_seat(match: Match, viewer: int | None, number: int) -> Fields:
    seat = match.seats[number]
    result = match.outcome.results[number] if match.outcome else None
    change = result.skill_change if result and not any(map(is_set_aside, match.seats)) else None
    return {
        "seat": number,
        "player": player_of(seat),
        "starts_at": moment(seat.starts_at_ms),
        "deadline": moment(seat.deadline_ms),
        "place": result.place if result and not match.in_round else None,
        "resigned": result.resigned if result else seat.resigned or None,
        "ranked_score": ranked_score(match, seat),
        "review": seat.review if viewer == number else None,
        "rating": ratings.shown(seat.skill) if seat.skill else None,
        "rating_change": ratings.shown_change(seat.skill, change)
        if seat.skill and change
        else None,
        "rating_after": ratings.shown(ratings.add(seat.skill, change))
        if seat.skill and change
        else None,
        **play_of(match, viewer, number),
    }


def moment(at_ms: int | None) -> dt.datetime | None:
    return None if at_ms is None else to_datetime(at_ms)
