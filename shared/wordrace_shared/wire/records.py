"""A match that is over: the record that proves it, and the replay that shows it."""

import datetime as dt
from typing import Any

from msgspec import UNSET, Struct, UnsetType

from .matches import CancelReason, Match, Mode, Pace, SeatChange
from .players import Player

RECORD_FORMAT = 1
# That of a tournament, and of one player's round, which a reader of format 1 would misjudge.
TOURNAMENT_RECORD_FORMAT = 2


class RecordSeat(Struct):
    """Each move is as it was sent, less `n`, with these fields added.

    `at_ms` counts from the seat's start, and `score` is the seat's after the move. A hint has the
    `advice` that was given, and a move that was paid for the word of the day has its `streak_day`.
    Unsaid adds the `letter` moved and the `board` after it, and Suit Spell the `word` and `hand`.
    From version 2 of the rules, a seat that resigned has its `resign_order`, from 1 for the first.
    """

    seat: int
    player: Player
    score: int | None
    moves: list[dict[str, Any]]
    resign_order: int | UnsetType = UNSET


class Record(Struct, kw_only=True):
    """`setup` is the game's own: the deal, or the word of the day."""

    format: int
    rules: int
    words_hash: str
    id: str
    game: str
    mode: Mode
    level: str
    pace: Pace
    rated: bool
    clock_s: int | None
    date: dt.date | None
    seed: str
    commitment: str
    setup: dict[str, Any]
    prize_paid: bool
    winners: list[int]
    cancel_reason: CancelReason | None = None
    seats: list[RecordSeat]
    tournament_id: str | UnsetType = UNSET


class MissedMove(Struct):
    """A move that would have scored more at once: `points`, where the player's got `got`."""

    move: dict[str, Any]
    words: list[str]
    points: int
    got: int


class ReplayStep(Struct):
    """`at_ms` counts from the seat's own start, so that ghosts run side by side."""

    at_ms: int
    move: dict[str, Any]
    change: SeatChange
    missed: MissedMove | None


class Replay(Struct):
    """`start` is the match before any move, face up. Steps come in pages, in order of time."""

    start: Match
    steps: list[ReplayStep]
    next_cursor: str | None
