"""The events that decide whether a score or a rating counts in public."""

from typing import ClassVar, Literal

from .base_event import BaseEvent

# `checking` is the moment before the game service's own verdict. The last two are a moderator's.
Review = Literal["checking", "held", "released", "unranked"]


def is_withheld(review: Review | None) -> bool:
    return review not in (None, "released")


class _Event(BaseEvent, frozen=True):
    since: ClassVar[int] = 4


class Screened(_Event, tag="screened", frozen=True):
    """Follows `Created` in a match whose scores may be held."""


class Reviewed(_Event, tag="reviewed", frozen=True):
    """While a seat is withheld, its score is on no board and its match moves no rating."""

    seat: int
    review: Review | None = None


class MetBefore(_Event, tag="met_before", frozen=True):
    """The players of a rated race aren't new to each other, or have had the day's races."""

    known: bool = False
    spent: bool = False


class MeetingsSet(_Event, tag="meetings_set", frozen=True):
    """The rated races of two players, on one game and level, that their next must look at."""

    match_ids: tuple[str, ...]


class PlayerMarked(_Event, tag="player_marked", frozen=True):
    """A moderator says that the player is a bot, or takes that back."""

    player_id: str
    bot: bool


ReviewEvent = Screened | Reviewed | MetBefore | MeetingsSet | PlayerMarked
