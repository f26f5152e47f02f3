"""What the sockets send. A match socket takes moves, and every socket takes pings."""

import datetime as dt

from msgspec import UNSET, Struct, UnsetType

from .matches import Match, SeatChange, Status


class Snapshot(Struct, tag="snapshot"):
    """`now` is the server's time, for showing its clocks."""

    match: Match
    now: dt.datetime


class Update(Struct, tag="update"):
    """One with `winners` may have the version of the snapshot before it."""

    version: int
    status: Status
    seats: list[SeatChange]
    winners: list[int] | UnsetType = UNSET


class Ack(Struct, tag="ack"):
    n: int


class Error(Struct, tag="error"):
    """`n` is null if the frame had none that could be read."""

    n: int | None
    code: str
    detail: str


class Ping(Struct, tag="ping"):
    """The one frame besides moves that a client may send. Browsers can't see protocol pings."""


class Pong(Struct, tag="pong"):
    now: dt.datetime


Frame = Snapshot | Update | Ack | Error | Pong


class BoardChanged(Struct, tag="changed"):
    """The leaderboard has changed, so fetch it again."""
