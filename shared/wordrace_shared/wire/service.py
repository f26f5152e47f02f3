"""What the service says of itself: the day, the rules' tables and its errors."""

import datetime as dt
from typing import Any

from msgspec import Struct


class Prize(Struct):
    """A player's word of the day on one level. `streak_day` is today's place in the streak."""

    game: str
    level: str
    paid: bool
    streak_day: int


class Today(Struct):
    """`notices` holds what each game shows everyone that day, such as `word_of_the_day`."""

    date: dt.date
    now: dt.datetime
    ends_at: dt.datetime
    archive_start: dt.date
    notices: dict[str, str]
    prizes: list[Prize]


class GameListing(Struct):
    """What a game offers. `preview` is the query parameter that its preview takes, if any."""

    title: str
    levels: list[str]
    modes: list[str]
    moves: list[str]
    seat_fields: list[str]
    anytime_clock: bool
    archive: bool
    shield: bool
    house_bots: bool
    preview: str | None
    # Its scores show while a race goes on.
    live_scores: bool = False


class RuleTables(Struct):
    """`games` has the numbers of each game that can be played, and `catalog` has its listing."""

    rules: int
    games: dict[str, dict[str, Any]]
    catalog: dict[str, GameListing] = {}


class WordVerdict(Struct):
    """`reason` says why a word doesn't count."""

    counts: bool
    reason: str | None


class WordLookUp(Struct):
    """`word` is as the games spell it, and `games` has each one's verdict under those `rules`."""

    word: str
    rules: int
    games: dict[str, WordVerdict]


class Problem(Struct):
    """RFC 9457. `code` is stable, and `detail` tells a person what to do."""

    type: str
    title: str
    status: int
    code: str
    detail: str
