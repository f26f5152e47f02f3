"""A match as one viewer may see it, and the bodies that ask for one."""

import datetime as dt
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, defstruct
from msgspec.structs import fields

from .players import Player, Rating
from .suit_spell import Card, ScoredPlay, SuitSpellSeatFields
from .unsaid import UnsaidSeatFields

Slug = Annotated[str, Meta(pattern=r"^[a-z_]+$", max_length=32)]
Mode = Literal["challenge", "daily", "endless"]
Pace = Literal["live", "anytime"]
Status = Literal["waiting", "countdown", "playing", "finished", "cancelled"]
Strength = Literal["novice", "adept", "master"]
CancelReason = Literal["withdrawn", "expired", "too_few_moves", "requeued", "voided"]
StartRule = Literal["auto", "manual"]
View = Literal["open", "fair"]
MAX_SEATS = 8


class NewMatch(Struct, frozen=True):
    """`level` defaults to the game's first. `bots` seats house bots beside the creator.

    `invite` keeps a seat for each of those players. `seats` defaults to as many as that makes.
    """

    game: Slug
    mode: Mode
    level: Slug | None = None
    pace: Pace | None = None
    seats: Annotated[int, Meta(ge=1, le=8)] | None = None
    clock_s: Annotated[int, Meta(ge=5, le=900)] | None = None
    date: dt.date | None = None
    listed: bool = False
    bots: Annotated[tuple[Strength, ...], Meta(max_length=7)] = ()
    invite: Annotated[tuple[Annotated[str, Meta(max_length=64)], ...], Meta(max_length=7)] = ()
    start: StartRule = "auto"
    view: View = "open"
    best_of: Literal[3, 5, 7] | None = None


class SeatCount(Struct, frozen=True):
    seats: Annotated[int, Meta(ge=2, le=MAX_SEATS)]


class QuickMatch(Struct, frozen=True):
    game: Slug
    level: Slug | None = None


if TYPE_CHECKING:

    class _EveryGamesFields(UnsaidSeatFields, SuitSpellSeatFields):
        pass

else:
    # A struct can't inherit fields from two bases, so they are copied into one.
    _EveryGamesFields = defstruct(
        "_EveryGamesFields",
        [
            (field.name, field.type, field.default)
            for game in (UnsaidSeatFields, SuitSpellSeatFields)
            for field in fields(game)
        ],
        kw_only=True,
    )


class SeatFields(_EveryGamesFields, kw_only=True):
    """The fields of a seat that belong to one game. A seat has all of its own game's."""

    # The seat's play is withheld from this viewer, so its fields read as if it had not begun.
    hidden: bool | UnsetType = UNSET


class Seat(SeatFields, kw_only=True):
    """A seat that is taken. Its place and what it earned are set at the end.

    `resigned` is true from the moment that it resigns, and is otherwise null until the end.
    """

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
    rating_after: Rating | None = None
    # What it has put on the leaderboards. Null if it doesn't count there.
    ranked_score: int | None = None
    # Its true score and the steps that it has left, even while its board is shown in step.
    live_score: int | None = None
    live_left: int | None = None
    # Only for its own player: `checking`, `held`, `released` or `unranked`. A score that is under
    # any but `released` is on no board.
    review: str | None = None


class SeatChange(SeatFields, kw_only=True):
    """Fields to lay over those of the seat with this number."""

    seat: int
    score: int | UnsetType | None = UNSET
    moves: int | UnsetType = UNSET
    finished: bool | UnsetType = UNSET
    live_score: int | UnsetType | None = UNSET
    live_left: int | UnsetType | None = UNSET


class DailyTimes(Struct):
    """`counts_until` is when moves stop counting for the day, and is null in the Archive."""

    ends_at: dt.datetime
    # The day's seed comes out then.
    closes_at: dt.datetime
    counts_until: dt.datetime | None


class Series(Struct):
    """The score of a run of rematches, with this match in it once it has finished.

    `wins` is by seat. `game` is this match's number, and `winner` the seat that took a best-of.
    """

    best_of: int | None
    game: int
    wins: list[int]
    draws: int
    winner: int | None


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
    # Set on one player's round of a tournament.
    tournament_id: str | None = None
    # The version of the rules that it is played under.
    rules: int = 1
    # While the race goes on, the seat that has won it because every rival has resigned.
    won_by: int | None = None
    # Why a rated race moves no rating, or not the winner's: `met_twice`, `forfeit` or `review`.
    rating_note: str | None = None
    # Set on a Daily.
    day: DailyTimes | None = None
    # The rest of these are a challenge's. A rematch's host may have yet to take their seat.
    host: Player | None = None
    host_away: bool = False
    start: StartRule = "auto"
    view: View = "open"
    # Those for whom a seat is still kept, those who said no, and those whom the host removed.
    invited: list[Player] = []
    declined: list[Player] = []
    removed_ids: list[str] = []
    # How many seats anyone may take.
    free_seats: int = 0
    series: Series | None = None

    # Unsaid. Null in a challenge.
    word_of_the_day: str | UnsetType | None = UNSET
    # Suit Spell. Empty until the viewer may see it.
    deal: list[Card] | UnsetType = UNSET
    # The plays that score the deal's maximum. Empty until every seat is done and the seed is out.
    best_plays: list[ScoredPlay] | UnsetType = UNSET
