"""A match as one viewer sees it, and the updates that lead from one view to the next."""

import datetime as dt
from collections.abc import Hashable, Sequence
from typing import Any

import msgspec
from msgspec import Raw

from wordrace_shared import events as ev
from wordrace_shared import ratings
from wordrace_shared.clock import to_datetime

from ..rules.game import Fields
from .state import Match, Seat, commitment_to

_encode = msgspec.json.Encoder().encode
_CARRIED_BY_UPDATES = (ev.Moved, ev.TimedOut, ev.Scored, ev.Ranked)

# What decides the part of a seat's view that moves change: position, sight, moves and finished.
_Basis = tuple[Any, Hashable, int, bool]


def snapshot(match: Match, viewer: int | None) -> Fields:
    """A `wire.matches.Match`, with the names left for the gateway to fill."""
    created = match.created
    return {
        "id": match.id,
        "game": created.game,
        "mode": created.mode,
        "level": created.level,
        "version": match.version,
        "status": match.status,
        "pace": created.pace,
        "rated": created.rated,
        "listed": created.listed,
        "capacity": created.capacity,
        "clock_s": created.clock_s,
        "date": created.date,
        "created_at": _moment(match.created_at_ms),
        "starts_at": _moment(match.starts_at_ms),
        "deadline": _moment(match.deadline_ms),
        "commitment": commitment_to(created.seed),
        "seed": created.seed if match.seed_out else None,
        "you": viewer,
        "winners": match.outcome.winners if match.outcome else (),
        "cancel_reason": match.cancel_reason,
        "next_match_id": match.next_match_id,
        "seats": [_whole_seat(match, viewer, number) for number in range(len(match.seats))],
        **match.game.match_fields(match, viewer),
    }


def player_of(seat: Seat) -> Fields:
    return {"id": seat.player_id, "name": "", "bot": seat.bot}


def play_of(match: Match, viewer: int | None, number: int) -> Fields:
    """The fields of a seat that moves change."""
    return _render(match, _basis(match, viewer, number))


def difference(number: int, old: Fields, new: Fields) -> Fields:
    change = {key: value for key, value in new.items() if value != old[key]}
    change["seat"] = number
    return change


class Updates:
    """Makes one match's update frames. It keeps the last views, so as to render each only once."""

    __slots__ = ("_shown", "_version")

    def __init__(self) -> None:
        self._version = 0
        self._shown: list[list[tuple[_Basis, Fields]]] = []

    def frames(self, before: Match | None, after: Match, events: Sequence[ev.Event]) -> list[Raw]:
        """One for each seat and then the spectators', or none if viewers need a snapshot."""
        if before is None or not all(isinstance(event, _CARRIED_BY_UPDATES) for event in events):
            self._shown, self._version = [], 0
            return []
        numbers = range(len(after.seats))
        viewers = (*numbers, None)
        if self._version != before.version:
            self._shown = [
                [(_basis(before, v, n), play_of(before, v, n)) for n in numbers] for v in viewers
            ]
        self._version = after.version

        rendered: dict[tuple[int, Hashable, int, bool], Fields] = {}
        frames = []
        for viewer, shown in zip(viewers, self._shown, strict=True):
            changes = []
            for number, (old_basis, old) in enumerate(shown):
                basis = _basis(after, viewer, number)
                if basis[0] is old_basis[0] and basis[1:] == old_basis[1:]:
                    continue
                key = (id(basis[0]), *basis[1:])
                new = rendered.get(key) or rendered.setdefault(key, _render(after, basis))
                shown[number] = (basis, new)
                if new != old:
                    changes.append(difference(number, old, new))
            update = {"type": "update", "version": after.version, "status": after.status}
            frames.append(Raw(_encode({**update, "seats": changes})))
        return frames


def _basis(match: Match, viewer: int | None, number: int) -> _Basis:
    seat = match.seats[number]
    position, sight = match.game.look(match, viewer, number)
    return position, sight, len(seat.moves), seat.finished


def _render(match: Match, basis: _Basis) -> Fields:
    position, sight, moves, finished = basis
    return {"moves": moves, "finished": finished, **match.game.render(position, sight)}


def _whole_seat(match: Match, viewer: int | None, number: int) -> Fields:
    seat = match.seats[number]
    result = match.outcome.results[number] if match.outcome else None
    change = result.skill_change if result else None
    return {
        "seat": number,
        "player": player_of(seat),
        "starts_at": _moment(seat.starts_at_ms),
        "deadline": _moment(seat.deadline_ms),
        "place": result.place if result else None,
        "resigned": result.resigned if result else None,
        "rating": ratings.shown(seat.skill) if seat.skill else None,
        "rating_change": ratings.shown_change(seat.skill, change)
        if seat.skill and change
        else None,
        **play_of(match, viewer, number),
    }


def _moment(at_ms: int | None) -> dt.datetime | None:
    return None if at_ms is None else to_datetime(at_ms)
