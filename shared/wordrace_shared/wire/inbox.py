"""How players find each other: the inbox, recent rivals, and the bots that are online."""

import datetime as dt
from typing import Annotated

from msgspec import Meta, Struct

from .players import Player
from .standings import HeadToHead, MatchSummary

MAX_ITEMS = 100


class TournamentNotice(Struct):
    club_id: str
    club_name: str
    starts_at: dt.datetime | None
    # The reader is in it, and will be seated in its next round.
    entered: bool


class InboxItem(Struct, kw_only=True):
    """`kind` and `state` are plain text, since later releases may add to them.

    | kind                 | state                                      |
    | -------------------- | ------------------------------------------ |
    | challenge, rematch   | invited; or for the host, answered         |
    | result               | finished, declined, no_contest             |
    | tournament           | open, under_way, finished                  |
    """

    id: str
    kind: str
    state: str
    at: dt.datetime
    read: bool = False
    match_id: str | None = None
    tournament_id: str | None = None
    # Who invited the reader, or answered them.
    sender: Player | None = None
    match: MatchSummary | None = None
    tournament: TournamentNotice | None = None


class RaceCall(Struct):
    """A live race that the reader is in, or a running round of a tournament."""

    match_id: str | None = None
    tournament_id: str | None = None
    round: int | None = None


class Inbox(Struct):
    """Newest first."""

    items: list[InboxItem]
    unread: int
    racing: list[RaceCall]


class InboxFrame(Inbox, tag="inbox"):
    """What `/me/ws` sends first, and again whenever it changes."""


class MarkRead(Struct, frozen=True):
    """With no `ids`, everything."""

    ids: Annotated[tuple[str, ...], Meta(max_length=MAX_ITEMS)] | None = None


class Rival(Struct):
    """`record` is from the reader's side."""

    player: Player
    last_raced_at: dt.datetime
    record: HeadToHead


class RivalList(Struct):
    rivals: list[Rival]


class OnlineBot(Struct):
    player: Player
    games: list[str]


class BotList(Struct):
    bots: list[OnlineBot]
