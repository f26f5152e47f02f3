"""Reads a match socket's frames, and folds them into the match."""

import msgspec
from msgspec import UNSET
from msgspec.structs import asdict, replace

from wordrace_shared.wire.frames import Ack, Error, Snapshot, Update
from wordrace_shared.wire.matches import Match

from .errors import not_wordrace

Known = Snapshot | Update | Ack | Error


class _Typed(msgspec.Struct):
    type: str


_decoder: msgspec.json.Decoder[Known] = msgspec.json.Decoder(Known)
_KNOWN_TYPES = {kind.__struct_config__.tag for kind in (Snapshot, Update, Ack, Error)}


def read_frame(data: str | bytes) -> Known | None:
    """None for a kind of frame that a later release has added."""
    try:
        try:
            return _decoder.decode(data)
        except msgspec.ValidationError:
            if msgspec.json.decode(data, type=_Typed).type in _KNOWN_TYPES:
                raise
            return None
    except (msgspec.DecodeError, ValueError) as error:
        raise not_wordrace(error) from error


def updated(match: Match, update: Update) -> Match:
    """A new match. The old one stays as it was, so callers may keep it."""
    seats = {seat.seat: seat for seat in match.seats}
    for change in update.seats:
        fields = {name: value for name, value in asdict(change).items() if value is not UNSET}
        seats[change.seat] = replace(seats[change.seat], **fields)
    return replace(
        match,
        version=update.version,
        status=update.status,
        seats=list(seats.values()),
        winners=match.winners if update.winners is UNSET else update.winners,
    )
