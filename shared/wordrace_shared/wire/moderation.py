"""Reports, and all that the site's moderators see and do."""

import datetime as dt
from typing import Annotated, Literal

from msgspec import Meta, Struct

from .players import NameText, Player
from .standings import MatchSummary

MAX_REASON_CHARS = 500

Reference = Annotated[str, Meta(max_length=64)]
Reason = Annotated[str, Meta(max_length=MAX_REASON_CHARS)]
ActionName = Literal[
    "release",
    "unrank",
    "void",
    "mark_bot",
    "unmark_bot",
    "rename",
    "unlock_name",
    "ban",
    "unban",
    "close_club",
    "reopen_club",
    "dismiss",
]


class NewReport(Struct, frozen=True):
    """It names a player or a club, and not both. `club_id` may be the club's code."""

    reason: Reason
    player_id: Reference | None = None
    club_id: Reference | None = None
    match_id: Reference | None = None


class Reported(Struct):
    id: str


class PlayerFile(Struct):
    """A player as moderators see them, under their own name even while they are banned."""

    id: str
    name: str
    bot: bool
    # A moderator said that they are a bot. One who registered as a bot is not `marked`.
    marked: bool
    banned: bool
    erased: bool
    moderator: bool
    name_locked: bool
    created_at: dt.datetime | None


class ClubFile(Struct):
    """`closed` is by a moderator. A club that its last member has left is `gone`."""

    id: str
    name: str
    public: bool
    members: int
    closed: bool
    gone: bool
    name_locked: bool


class Report(Struct):
    """`name` is what the player or the club was called when it was reported."""

    id: str
    at: dt.datetime
    reporter: PlayerFile
    reason: str
    name: str
    player: PlayerFile | None
    club: ClubFile | None
    match_id: str | None


class ReportList(Struct):
    """Those that are open, oldest first. `total` counts every page's."""

    reports: list[Report]
    total: int
    next_cursor: str | None


class HeldScore(Struct):
    match_id: str
    player: Player
    game: str
    mode: str
    level: str
    score: int
    taken_ms: int | None
    at: dt.datetime


class HeldList(Struct):
    """Oldest first. It leaves out players who are banned, erased or marked as bots."""

    scores: list[HeldScore]
    total: int
    next_cursor: str | None


class Conduct(Struct):
    """How one game was played. Only drops and plays count as `moves`.

    `quick` of its `moves` came faster than a person thinks. `compared` of them were a real choice
    and were set beside a search's, and `best` of those were as good as the search's own.
    """

    score: int | None
    moves: int
    taken_ms: int
    median_gap_ms: int | None
    quick: int
    compared: int
    best: int


class SeatEvidence(Struct):
    """`review` is as in a match's seat. `ranks` says that it has a score to release or unrank."""

    player: Player
    conduct: Conduct
    ranks: bool
    review: str | None


class BotEvidence(Struct):
    player: Player
    conduct: Conduct


class Evidence(Struct):
    """Each seat beside the house bots, who are given the same letters.

    Both lists are empty while a race or its round goes on. A Daily's replay is `replay_at` a later
    time, even for moderators, since they may play that day's letters themselves.
    """

    match_id: str
    game: str
    mode: str
    level: str
    status: str
    voided: bool
    rated: bool
    has_replay: bool
    replay_at: dt.datetime | None
    seats: list[SeatEvidence]
    house_bots: list[BotEvidence]


class NewAction(Struct, frozen=True):
    """What each action needs besides its name:

    | action                           | needs                                |
    | -------------------------------- | ------------------------------------ |
    | release, unrank                  | `match_id`, `player_id`              |
    | void                             | `match_id`                           |
    | mark_bot, unmark_bot, ban, unban | `player_id`                          |
    | rename                           | `player_id` or `club_id`, and `name` |
    | unlock_name                      | `player_id` or `club_id`             |
    | close_club, reopen_club          | `club_id`                            |
    | dismiss                          | `report_id`                          |

    Any action closes the report that `report_id` names. A ban's `reason` is shown to its player.
    """

    action: ActionName
    player_id: Reference | None = None
    club_id: Reference | None = None
    match_id: Reference | None = None
    report_id: Reference | None = None
    name: NameText | None = None
    reason: Reason = ""


class Action(Struct):
    """One line of the record. `summary` says in a sentence what was done.

    `by` is a moderator's name, or whoever ran the command. An action that isn't `confirmed` got no
    answer from the game service, and may or may not have taken effect.
    """

    id: int
    at: dt.datetime
    by: str
    action: str
    summary: str
    reason: str
    player_id: str | None
    club_id: str | None
    match_id: str | None
    confirmed: bool
    can_undo: bool
    undone_by: str | None
    undone_at: dt.datetime | None


class ActionList(Struct):
    """Newest first."""

    actions: list[Action]
    next_cursor: str | None


class Found(Struct):
    players: list[PlayerFile]
    clubs: list[ClubFile]
    matches: list[MatchSummary]


class PlayerPage(Struct):
    """`matches` are their latest, with those that are not public, less rounds in private clubs."""

    player: PlayerFile
    matches: list[MatchSummary]


class ClubMember(Struct):
    player: PlayerFile
    role: str


class ClubPage(Struct):
    club: ClubFile
    members: list[ClubMember]


class DayActivity(Struct):
    """`players` took a seat that day, and house bots are not among them."""

    date: dt.date
    new_players: int
    players: int
    matches: int


class Activity(Struct):
    """Oldest first, and up to today."""

    days: list[DayActivity]
