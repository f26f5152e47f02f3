"""What the log holds of who may sit in a challenge. Every later release must read it all."""

from typing import ClassVar, Literal

from msgspec import Struct

from .base_event import BaseEvent

Departure = Literal["declined", "left", "removed"]


class _Event(BaseEvent, frozen=True):
    since: ClassVar[int] = 3


class RunningScore(Struct, frozen=True, omit_defaults=True):
    """A series of rematches as it stood before a match. `wins` is by player."""

    best_of: int | None = None
    wins: dict[str, int] = {}
    draws: int = 0


class Arranged(_Event, tag="arranged", frozen=True, kw_only=True):
    """Follows a challenge's `Created`. A challenge that lacks it is in nobody's inbox."""

    host: str
    # A seat is kept for each of these.
    invited: tuple[str, ...] = ()
    manual: bool = False
    fair: bool = False
    rematch: bool = False
    series: RunningScore | None = None


class Departed(_Event, tag="departed", frozen=True):
    """The player's seat, taken or kept, is theirs no more. Later seats move up one number."""

    player_id: str
    how: Departure


class SeatsSet(_Event, tag="seats_set", frozen=True):
    """Any kept seat that no longer fits is given up."""

    capacity: int


class HostSet(_Event, tag="host_set", frozen=True):
    """While the host is `away`, any seat may start the race."""

    player_id: str
    away: bool = False


LobbyEvent = Arranged | Departed | SeatsSet | HostSet
