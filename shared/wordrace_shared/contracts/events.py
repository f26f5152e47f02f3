"""What the log holds. Every later release must read all of it, so only ever add to this file.

One message is one `Entry`: all that one command caused. A match's entries share a subject. Players,
prizes and days have subjects of their own. Names and credentials are never here.
"""

import datetime as dt
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct

from ..wire.matches import CancelReason, Mode, Pace
from .base_event import BaseEvent
from .lobby_events import LobbyEvent
from .review_events import ReviewEvent
from .tournament_events import AgendaSet, RoundMatchEvent, TournamentEvent

# The highest `since` of any event.
EVENT_VERSION = 4

# A move as plain JSON, with its `type` and its `n`. Only its game's rules can read the rest, so
# no change to the API's own types can make an old match unreadable.
StoredMove = dict[str, Any]


class Skill(Struct, frozen=True, omit_defaults=True):
    """A rating, or a change to one. Integers, so that changes add up alike in any order."""

    mu_milli: int
    sigma_milli: int
    games: int
    # Of those games, how many were against a rival already met. Rules 1 and 2 count none.
    repeats: int = 0


class Created(BaseEvent, tag="created", frozen=True, kw_only=True):
    """An anytime challenge, a Daily and an Endless game are `playing` from here on."""

    rules: int
    words_hash: str
    game: str
    mode: Mode
    level: str
    pace: Pace
    capacity: int
    clock_s: int | None
    seed: str
    setup: dict[str, Any]
    date: dt.date | None = None
    # When a live challenge expires unless it has been scheduled, or when any other match ends.
    ends_by_ms: int | None = None
    rated: bool = False
    listed: bool = False
    prize_paid: bool = False
    rematch_of: str | None = None
    # If set, only these players may take a seat.
    invited: tuple[str, ...] = ()


class Joined(BaseEvent, tag="joined", frozen=True):
    """`skill` is the player's on sitting down to a rated match."""

    seat: int
    player_id: str
    bot: bool = False
    skill: Skill | None = None


class Scheduled(BaseEvent, tag="scheduled", frozen=True):
    """A live challenge's countdown has begun."""

    starts_at_ms: int
    deadline_ms: int


class Started(BaseEvent, tag="started", frozen=True):
    """The match is `playing`."""


class Moved(BaseEvent, tag="moved", frozen=True, gc=False):
    """`advice` is a hint's answer. `streak_day` is set if this move was paid the day's prize."""

    seat: int
    move: StoredMove
    advice: int | None = None
    streak_day: int = 0


class TimedOut(BaseEvent, tag="timed_out", frozen=True):
    seat: int


class Scored(BaseEvent, tag="scored", frozen=True):
    """A seat's standing for its player's statistics. It replaces the seat's last `Scored`.

    `on_day` says that this Daily extends the streak. A seat that never scores has no such event.
    """

    seat: int
    score: int
    tags: tuple[str, ...] = ()
    on_day: bool = False


class Ranked(BaseEvent, tag="ranked", frozen=True):
    """A seat's score for the leaderboards of `day`. It replaces the last one, even if lower.

    A race has `taken_ms` from version 3 of the rules. Any other game starts as it is created.
    """

    seat: int
    score: int
    reached_ms: int
    day: dt.date
    taken_ms: int | None = None


class SeatResult(Struct, frozen=True, omit_defaults=True):
    seat: int
    score: int | None
    place: int
    resigned: bool = False
    skill_change: Skill | None = None


class Finished(BaseEvent, tag="finished", frozen=True):
    winners: tuple[int, ...]
    results: tuple[SeatResult, ...]


class Cancelled(BaseEvent, tag="cancelled", frozen=True):
    """With the reason `voided` it can follow `Finished`, and undoes its scores and ratings."""

    reason: CancelReason


class Revealed(BaseEvent, tag="revealed", frozen=True):
    """A Daily's seed is out. Any other seed is out as soon as its match is over."""


class Continued(BaseEvent, tag="continued", frozen=True):
    """A rematch that follows one that was called off has another, which replaces the first."""

    next_match_id: str


class PlayerHidden(BaseEvent, tag="player_hidden", frozen=True):
    """A banned or erased player is on no board. Lifting a ban sets `hidden` to false."""

    player_id: str
    hidden: bool


class PrizeClaimed(BaseEvent, tag="prize_claimed", frozen=True):
    """A claim that is `late`, made after its day had closed, is paid but extends no streak."""

    player_id: str
    game: str
    level: str
    day: dt.date
    match_id: str
    streak_day: int
    late: bool = False


class DayOpened(BaseEvent, tag="day_opened", frozen=True):
    """Fixes the day's rules version, so that no upgrade changes its deal or its word."""

    rules: int


Event = (
    Created
    | Joined
    | Scheduled
    | Started
    | Moved
    | TimedOut
    | Scored
    | Ranked
    | Finished
    | Cancelled
    | Revealed
    | Continued
    | PlayerHidden
    | PrizeClaimed
    | DayOpened
    | LobbyEvent
    | ReviewEvent
    | RoundMatchEvent
    | TournamentEvent
    | AgendaSet
)


class Entry(Struct, frozen=True):
    """`v` is the highest `since` of its events. `number` counts its subject's entries from 1."""

    v: int
    number: int
    at_ms: int
    events: tuple[Event, ...]


def is_mere_move(events: Sequence[Event]) -> bool:
    """Nearly every entry is one. It changes no deadline, and no table of the leaderboards."""
    return len(events) == 1 and type(events[0]) is Moved


class DamagedEntry(Exception):
    """The log holds something that this release cannot read or replay."""


_decode = msgspec.json.Decoder(Entry).decode
encode_entry = msgspec.json.Encoder().encode


def decode_entry(data: bytes) -> Entry:
    try:
        entry = _decode(data)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise DamagedEntry(str(error)) from error
    if not 1 <= entry.v <= EVENT_VERSION:
        raise DamagedEntry(f"its events have the unknown version {entry.v}")
    return entry
