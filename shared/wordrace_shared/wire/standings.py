"""Leaderboards, profiles and lists of matches: all that is read from the projections."""

import datetime as dt
from typing import Literal

from msgspec import Struct

from .matches import Mode, Pace, Status
from .players import Player, Rating

Window = Literal["all", "week", "day"]
# `start` is a lobby that waits for this player to start it, and `lobby` any other.
Turn = Literal["yours", "theirs", "start", "lobby"]


class LeaderboardEntry(Struct):
    rank: int
    player: Player
    score: int
    match_id: str
    # When its replay comes out, if that is still to come.
    replay_at: dt.datetime | None = None
    # From the player's start to the move that made the score. Null for a race under rules 1 or 2.
    taken_ms: int | None = None


class Leaderboard(Struct):
    entries: list[LeaderboardEntry]
    next_cursor: str | None


class RatingEntry(Struct):
    rank: int
    player: Player
    rating: Rating
    games: int


class RatingBoard(Struct):
    entries: list[RatingEntry]
    next_cursor: str | None


class SeatSummary(Struct):
    """A challenge's scores are null until it is over."""

    seat: int
    player: Player
    score: int | None
    place: int | None
    rating: Rating | None
    rating_change: int | None
    # In `/me/games`, for a challenge under way: as the caller would see them in the match.
    score_so_far: int | None = None
    finished: bool | None = None


class MatchSummary(Struct):
    id: str
    game: str
    mode: Mode
    level: str
    pace: Pace
    status: Status
    rated: bool
    capacity: int
    date: dt.date | None
    created_at: dt.datetime
    ended_at: dt.datetime | None
    seats: list[SeatSummary]
    spectators: int = 0
    # Set on one player's round of a tournament.
    tournament_id: str | None = None
    club_id: str | None = None
    invited: list[Player] = []
    declined: list[Player] = []
    best_of: int | None = None
    # In `/me/games`, while the match is open.
    turn: Turn | None = None


class MatchList(Struct):
    matches: list[MatchSummary]
    next_cursor: str | None


class LevelRating(Struct):
    game: str
    level: str
    rating: Rating
    games: int


class Statistics(Struct):
    """One game, mode and level. `tags` counts feats by name.

    `best` is the leaderboard's, and `top_score` is the highest of all the games `played`.
    `draws` counts first places that were shared, which are not among the `wins`.
    """

    game: str
    mode: Mode
    level: str
    played: int
    wins: int
    total_score: int
    best: int | None
    best_match_id: str | None
    tags: dict[str, int]
    draws: int = 0
    top_score: int | None = None
    top_match_id: str | None = None


class Streak(Struct):
    """Days in a row with a Daily played on its own day."""

    game: str
    level: str
    current: int
    longest: int
    shielded_days: list[dt.date]
    shield_ready: bool


class Profile(Struct):
    player: Player
    ratings: list[LevelRating]
    statistics: list[Statistics]
    streaks: list[Streak]


class HeadToHead(Struct):
    wins: int
    losses: int
    draws: int


class PlayedDay(Struct):
    date: dt.date
    match_id: str
    score: int | None
    finished: bool
    on_day: bool


class Calendar(Struct):
    days: list[PlayedDay]
