"""A match as one viewer may see it, and the bodies that ask for one."""

import datetime as dt
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from .players import Player, Rating
from .suit_spell import Card, ScoredPlay
from .unsaid import DropResult

Slug = Annotated[str, Meta(pattern=r"^[a-z_]+$", max_length=32)]
Mode = Literal["challenge", "daily", "endless"]
Pace = Literal["live", "anytime"]
Status = Literal["waiting", "countdown", "playing", "finished", "cancelled"]
Strength = Literal["novice", "adept", "master"]
CancelReason = Literal["withdrawn", "expired", "too_few_moves", "requeued", "voided"]


class NewMatch(Struct, frozen=True):
    """`level` defaults to the game's first. `bots` seats house bots beside the creator."""

    game: Slug
    mode: Mode
    level: Slug | None = None
    pace: Pace | None = None
    seats: Annotated[int, Meta(ge=1, le=8)] | None = None
    clock_s: Annotated[int, Meta(ge=5, le=900)] | None = None
    date: dt.date | None = None
    listed: bool = False
    bots: Annotated[tuple[Strength, ...], Meta(max_length=7)] = ()


class QuickMatch(Struct, frozen=True):
    game: Slug
    level: Slug | None = None


class SeatFields(Struct, kw_only=True):
    """The fields of a seat that belong to one game. A seat has all of its own game's."""

    # The seat's play is withheld from this viewer, so its fields read as if it had not begun.
    hidden: bool | UnsetType = UNSET

    # Unsaid
    columns: list[str] | UnsetType = UNSET
    current: str | UnsetType | None = UNSET
    queue: str | UnsetType = UNSET
    held: str | UnsetType | None = UNSET
    holds: int | UnsetType = UNSET
    hints: int | UnsetType = UNSET
    hint: int | UnsetType | None = UNSET
    letters_left: int | UnsetType = UNSET
    # The game's fresh words, in order.
    said: list[str] | UnsetType = UNSET
    word_found: bool | UnsetType = UNSET
    # Null unless the last move was a drop.
    last: DropResult | UnsetType | None = UNSET
    # Where that drop's letter landed, and which it was.
    last_column: int | UnsetType | None = UNSET
    last_letter: str | UnsetType | None = UNSET

    # Suit Spell
    plays: list[ScoredPlay] | UnsetType = UNSET
    plays_left: int | UnsetType = UNSET
    hints_taken: list[str] | UnsetType = UNSET
    # Null until the hint is taken. `max_score` also shows once the seat has locked.
    vowels: int | UnsetType | None = UNSET
    max_score: int | UnsetType | None = UNSET
    best_play: ScoredPlay | UnsetType | None = UNSET


class Seat(SeatFields, kw_only=True):
    """A seat that is taken. `place`, `resigned` and `rating_change` are set at the end."""

    seat: int
    player: Player
    score: int | None
    moves: int
    finished: bool
    starts_at: dt.datetime | None
    deadline: dt.datetime | None
    place: int | None
    resigned: bool | None
    rating: Rating | None
    rating_change: int | None


class SeatChange(SeatFields, kw_only=True):
    """Fields to lay over those of the seat with this number."""

    seat: int
    score: int | UnsetType | None = UNSET
    moves: int | UnsetType = UNSET
    finished: bool | UnsetType = UNSET


class Match(Struct, kw_only=True):
    """In an anytime challenge `deadline` is the match's, and each seat has its own."""

    id: str
    game: str
    mode: Mode
    level: str
    version: int
    status: Status
    pace: Pace
    rated: bool
    listed: bool
    capacity: int
    clock_s: int | None
    date: dt.date | None
    created_at: dt.datetime
    starts_at: dt.datetime | None
    deadline: dt.datetime | None
    commitment: str
    # Null while it is secret. Once it is out, so are the record and the replay.
    seed: str | None
    you: int | None
    winners: list[int]
    cancel_reason: CancelReason | None
    # The rematch, or the match that a quick-match player was moved to.
    next_match_id: str | None
    # Set on a rematch, whose seats are kept for that match's players.
    rematch_of: str | None
    seats: list[Seat]

    # Unsaid. Null in a challenge.
    word_of_the_day: str | UnsetType | None = UNSET
    # Suit Spell. Empty until the viewer may see it.
    deal: list[Card] | UnsetType = UNSET
