"""What the gateway asks of the leaderboard service. The docstring of each names its reply."""

import datetime as dt
from typing import Literal

from msgspec import Struct

from ..wire.standings import Window

MAX_PAGE_SIZE = 100


class _Query(Struct, frozen=True, tag=True):
    pass


class GetLeaderboard(_Query, frozen=True):
    """Leaderboard. `date` picks the day or the week, and defaults to today."""

    game: str
    mode: str
    level: str
    window: Window = "all"
    date: dt.date | None = None
    limit: int = 50
    cursor: str | None = None
    around: str | None = None


class GetRatingBoard(_Query, frozen=True):
    """RatingBoard."""

    game: str
    level: str
    limit: int = 50
    cursor: str | None = None
    around: str | None = None


class GetSkill(_Query, frozen=True):
    """Skill."""

    player_id: str
    game: str
    level: str


class ProPeriod(Struct, frozen=True):
    from_ms: int
    until_ms: int | None


class GetProfile(_Query, frozen=True):
    """Profile. The gateway knows when the player was Pro, which decides the Shield."""

    player_id: str
    pro: tuple[ProPeriod, ...] = ()


class GetHeadToHead(_Query, frozen=True):
    """HeadToHead, from the first player's side."""

    player_id: str
    rival_id: str


class GetMatches(_Query, frozen=True):
    """MatchList, newest first. `open` is waiting, countdown or playing.

    Unless `own` is set, it leaves out matches that are open or cancelled and are not listed.
    """

    player_id: str
    own: bool
    state: Literal["open", "over", "all"] = "all"
    limit: int = 50
    cursor: str | None = None


class CountOpenMatches(_Query, frozen=True):
    """How many open challenges and Endless games the player has made, counted up to `most`."""

    player_id: str
    most: int


class GetLiveMatches(_Query, frozen=True):
    """MatchList of listed live challenges in countdown or play: people first, then by rating."""

    limit: int = 50


class GetCalendar(_Query, frozen=True):
    """Calendar of the player's Dailies in the month that holds `month`."""

    player_id: str
    game: str
    level: str
    month: dt.date


Query = (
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
