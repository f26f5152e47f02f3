"""What the gateway asks of the leaderboard service."""

import datetime as dt
from typing import Literal

from msgspec import Struct

from ..wire.standings import (
    Calendar,
    HeadToHead,
    Leaderboard,
    MatchList,
    Profile,
    RatingBoard,
    Window,
)
from .events import Skill
from .requests import Reply, Request

MAX_PAGE_SIZE = 100


class Query(Request[Reply], frozen=True):
    pass


class GetLeaderboard(Query[Leaderboard], tag="GetLeaderboard", frozen=True):
    """`date` picks the day or the week, and defaults to today."""

    game: str
    mode: str
    level: str
    window: Window = "all"
    date: dt.date | None = None
    limit: int = 50
    cursor: str | None = None
    around: str | None = None


class GetRatingBoard(Query[RatingBoard], tag="GetRatingBoard", frozen=True):
    game: str
    level: str
    limit: int = 50
    cursor: str | None = None
    around: str | None = None


class GetSkill(Query[Skill], tag="GetSkill", frozen=True):
    player_id: str
    game: str
    level: str


class ProPeriod(Struct, frozen=True):
    from_ms: int
    until_ms: int | None


class GetProfile(Query[Profile], tag="GetProfile", frozen=True):
    """The gateway knows when the player was Pro, which decides the Shield."""

    player_id: str
    pro: tuple[ProPeriod, ...] = ()


class GetHeadToHead(Query[HeadToHead], tag="GetHeadToHead", frozen=True):
    """From the first player's side."""

    player_id: str
    rival_id: str


class GetMatches(Query[MatchList], tag="GetMatches", frozen=True):
    """Newest first. `open` is waiting, countdown or playing.

    Unless `own` is set, it leaves out matches that are open or cancelled and are not listed.
    """

    player_id: str
    own: bool
    state: Literal["open", "over", "all"] = "all"
    limit: int = 50
    cursor: str | None = None


class CountOpenMatches(Query[int], tag="CountOpenMatches", frozen=True):
    """How many open challenges and Endless games the player has made, counted up to `most`."""

    player_id: str
    most: int


class GetLiveMatches(Query[MatchList], tag="GetLiveMatches", frozen=True):
    """Listed live challenges in countdown or play: people first, then by rating."""

    limit: int = 50


class GetCalendar(Query[Calendar], tag="GetCalendar", frozen=True):
    """The player's Dailies in the month that holds `month`."""

    player_id: str
    game: str
    level: str
    month: dt.date


AnyQuery = (
    GetLeaderboard
    | GetRatingBoard
    | GetSkill
    | GetProfile
    | GetHeadToHead
    | GetMatches
    | CountOpenMatches
    | GetLiveMatches
    | GetCalendar
)
