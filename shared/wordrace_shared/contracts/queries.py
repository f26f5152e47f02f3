"""What the gateway asks of the leaderboard service."""

import datetime as dt
from typing import Literal

from msgspec import Struct

from ..wire.clubs import SeasonEntry
from ..wire.inbox import Inbox, RivalList
from ..wire.moderation import DayActivity, HeldList
from ..wire.standings import (
    Calendar,
    HeadToHead,
    Leaderboard,
    LeaderboardEntry,
    MatchList,
    Profile,
    RatingBoard,
    Window,
)
from ..wire.status import Status
from ..wire.tournaments import TournamentList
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


class GetBotRatingBoard(Query[RatingBoard], tag="GetBotRatingBoard", frozen=True):
    """It has a tag of its own, or an earlier release would answer with the people's board."""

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
    # Only a player's own view counts their rounds in private clubs.
    own: bool = False


class GetHeadToHead(Query[HeadToHead], tag="GetHeadToHead", frozen=True):
    """From the first player's side."""

    player_id: str
    rival_id: str


class GetMatches(Query[MatchList], tag="GetMatches", frozen=True):
    """Newest first. `open` is waiting, countdown or playing.

    Unless `own` is set, it leaves out matches that are open or cancelled and are not listed.
    With `tidy` it leaves out those in which nothing happened, and a page may then be short.
    """

    player_id: str
    own: bool
    state: Literal["open", "over", "all"] = "all"
    limit: int = 50
    cursor: str | None = None
    tidy: bool = False


class GetInbox(Query[Inbox], tag="GetInbox", frozen=True):
    """The gateway knows the player's clubs and blocks, and fills in what has been read."""

    player_id: str
    club_ids: tuple[str, ...] = ()
    blocked: tuple[str, ...] = ()


class GetRivals(Query[RivalList], tag="GetRivals", frozen=True):
    """Those whom the player has lately raced to a result, latest first. No house bot is one."""

    player_id: str
    blocked: tuple[str, ...] = ()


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


class GetClubDay(Query[list[LeaderboardEntry]], tag="GetClubDay", frozen=True):
    """These players' rows of that day's board of a Daily, ranked among themselves."""

    game: str
    level: str
    date: dt.date
    player_ids: tuple[str, ...]


class GetSeason(Query[list[SeasonEntry]], tag="GetSeason", frozen=True):
    """Sums the club's tournaments that finished from `from_ms` and before `until_ms`.

    It has only `player_ids` if they are given, and never a banned or erased player.
    """

    club_id: str
    from_ms: int
    until_ms: int | None
    player_ids: tuple[str, ...] | None


class GetPastTournaments(Query[TournamentList], tag="GetPastTournaments", frozen=True):
    """The club's finished tournaments, latest first."""

    club_id: str
    limit: int = 50
    cursor: str | None = None


class GetPublicTournaments(Query[TournamentList], tag="GetPublicTournaments", frozen=True):
    """Those under way, largest first, then open lobbies, then the scheduled, soonest first."""

    limit: int = 50


class GetHeld(Query[HeldList], tag="GetHeld", frozen=True):
    limit: int = 50
    cursor: str | None = None


class FindMatches(Query[MatchList], tag="FindMatches", frozen=True):
    """Those of these ids that are matches."""

    match_ids: tuple[str, ...]


class GetActivity(Query[DayActivity], tag="GetActivity", frozen=True):
    """Only the gateway knows `new_players`."""

    date: dt.date


class GetProgress(Query[Status], tag="GetProgress", frozen=True):
    """The parts of a status that the projections give: matches, lag and losses."""


AnyQuery = (
    GetLeaderboard
    | GetRatingBoard
    | GetBotRatingBoard
    | GetSkill
    | GetProfile
    | GetHeadToHead
    | GetMatches
    | GetInbox
    | GetRivals
    | CountOpenMatches
    | GetLiveMatches
    | GetCalendar
    | GetClubDay
    | GetSeason
    | GetPastTournaments
    | GetPublicTournaments
    | GetHeld
    | FindMatches
    | GetActivity
    | GetProgress
)
