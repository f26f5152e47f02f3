"""Reads each kind of socket's frames, and folds updates into what they change."""

import functools
import operator
from typing import Any

import msgspec
from msgspec import UNSET, Struct
from msgspec.structs import asdict, replace

from wordrace_shared.wire.frames import Ack, BoardChanged, Error, Pong, Snapshot, Update
from wordrace_shared.wire.inbox import InboxFrame
from wordrace_shared.wire.matches import Match
from wordrace_shared.wire.tournaments import (
    Reactions,
    Tournament,
    TournamentSnapshot,
    TournamentUpdate,
)

from .errors import not_wordrace


class _Typed(Struct):
    type: str


class Dialect:
    """The frames of one kind of socket. `opening` is the one that shows that it works."""

    def __init__(self, opening: type[Struct], *others: type[Struct]) -> None:
        kinds: list[type[Struct]] = [opening, *others, Error]
        self.opening = opening
        self._decode = msgspec.json.Decoder(functools.reduce(operator.or_, kinds)).decode
        self._tags = {kind.__struct_config__.tag for kind in kinds}

    def read(self, data: str | bytes) -> object | None:
        """None for a kind of frame that a later release has added."""
        try:
            try:
                frame: object = self._decode(data)
            except msgspec.ValidationError:
                if msgspec.json.decode(data, type=_Typed).type in self._tags:
                    raise
                return None
        except (msgspec.DecodeError, ValueError) as error:
            raise not_wordrace(error) from error
        return frame


MATCH = Dialect(Snapshot, Update, Ack)
TOURNAMENT = Dialect(TournamentSnapshot, TournamentUpdate, Reactions)
# It has no snapshot, so the link pings it.
CLUB = Dialect(Pong, BoardChanged)
INBOX = Dialect(InboxFrame)


def updated(match: Match, update: Update) -> Match:
    """A new match. The old one stays as it was, so callers may keep it."""
    seats = {seat.seat: seat for seat in match.seats}
    for change in update.seats:
        seats[change.seat] = replace(seats[change.seat], **_given(change))
    return replace(
        match,
        version=update.version,
        status=update.status,
        seats=list(seats.values()),
        winners=match.winners if update.winners is UNSET else update.winners,
    )


def updated_tournament(tournament: Tournament, update: TournamentUpdate) -> Tournament:
    """A new tournament, or the same one if the update is not of its running round."""
    if (tournament.status, tournament.round) != ("playing", update.round):
        return tournament
    changes = {change.entrant: _given(change) for change in update.standings}
    standings = [
        replace(standing, **changes[standing.entrant]) if standing.entrant in changes else standing
        for standing in tournament.standings
    ]
    stage = tournament.stage if update.stage is UNSET else update.stage
    return replace(tournament, standings=standings, stage=stage)


def _given(change: Struct) -> dict[str, Any]:
    return {name: value for name, value in asdict(change).items() if value is not UNSET}
