"""Clubs, their members and their tables."""

import datetime as dt
from typing import Annotated, Literal

from msgspec import Meta, Struct

from .players import NameText, Player
from .standings import LeaderboardEntry
from .tournaments import TournamentSummary

MAX_MEMBERS = 500

Role = Literal["owner", "host", "member"]


class NewClub(Struct, frozen=True):
    name: NameText
    public: bool = False


class JoinClub(Struct, frozen=True):
    code: Annotated[str, Meta(max_length=200)]


class ClubChange(Struct, frozen=True):
    """What is left out stays as it is."""

    name: NameText | None = None
    closed: bool | None = None
    reactions: bool | None = None


class MemberChange(Struct, frozen=True):
    """What is left out stays as it is. Giving `owner` hands the club on."""

    role: Role | None = None
    name_hidden: bool | None = None


class Club(Struct, kw_only=True):
    """`code` and `screen_key` are null for a caller who may not have them."""

    id: str
    name: str
    code: str | None
    public: bool
    role: Role | None
    members: int
    screen_key: str | None
    # The tournament that is under way, or else the first of `tournaments`.
    tournament_id: str | None
    # Those that are under way or waiting, and the latest that was played to an end.
    tournaments: list[TournamentSummary]
    last_tournament_id: str | None
    closed: bool
    reactions: bool
    season: int


class ClubList(Struct):
    clubs: list[Club]


class ClubPreview(Struct):
    """What a code shows. `id` is null unless the caller may read the club."""

    id: str | None
    name: str
    members: int
    role: Role | None


class Member(Struct):
    player: Player
    role: Role
    joined_at: dt.datetime
    name_hidden: bool


class Members(Struct):
    """Longest-standing first. `removed` is empty except for hosts."""

    members: list[Member]
    removed: list[Player]


class ClubDay(Struct):
    """`replays` says that the day's seed is out."""

    date: dt.date
    replays: bool
    entries: list[LeaderboardEntry]


class SeasonEntry(Struct):
    rank: int
    player: Player
    points: int
    wins: int
    played: int


class Season(Struct):
    """`season` counts from 1 to `seasons`, which is the one that is open."""

    season: int
    seasons: int
    started_at: dt.datetime
    ended_at: dt.datetime | None
    entries: list[SeasonEntry]
