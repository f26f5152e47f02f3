"""A tournament as one viewer may see it, the bodies that ask for one, and its socket's frames."""

import datetime as dt
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from .frames import Error, Pong
from .matches import Match, Seat, SeatChange, Slug
from .players import Player
from .records import Record

MAX_ROUNDS = 12
MAX_PLAYERS = 200

TournamentStatus = Literal["waiting", "playing", "between", "finished", "cancelled"]
Repeat = Literal["hourly", "daily", "weekly"]
Emoji = Literal["clap", "fire", "wow", "laugh", "heart"]


class NewRound(Struct, frozen=True):
    """`level` defaults to the game's first, and `clock_s` to 240."""

    game: Slug
    level: Slug | None = None
    clock_s: Annotated[int, Meta(ge=5, le=900)] | None = None


class NewTournament(Struct, frozen=True):
    """A `starts_at` with no offset is read in `time_zone`, which otherwise defaults to UTC."""

    rounds: Annotated[tuple[NewRound, ...], Meta(min_length=1, max_length=MAX_ROUNDS)]
    starts_at: dt.datetime | None = None
    break_s: Annotated[int, Meta(ge=0, le=3600)] | None = None
    repeat: Repeat | None = None
    time_zone: Annotated[str, Meta(max_length=64)] | None = None


class RoundNumber(Struct, frozen=True):
    """An order names its round, so that one sent twice can't act on the next."""

    round: Annotated[int, Meta(ge=1, le=MAX_ROUNDS)]


class Reaction(Struct, frozen=True):
    emoji: Emoji


class Round(Struct, kw_only=True):
    """The times and the commitment are set once it starts, and the seed once it ends."""

    game: str
    level: str
    clock_s: int
    commitment: str | None
    seed: str | None
    # When the countdown ends and the letters show.
    starts_at: dt.datetime | None
    deadline: dt.datetime | None
    # Whoever has made no move by then sits the round out. Null if the game has no such rule.
    first_move_by: dt.datetime | None


class RoundPoints(Struct, gc=False):
    score: int | None
    points: int


class Cleared(Struct, gc=False):
    """A player's latest clear, without its letters. `letter` is how many they had used by then."""

    letter: int
    length: int
    chain: int
    hand: str | None
    points: int


class LiveFields(Struct, kw_only=True):
    """What all may know of a player in a running round. Only those who are in it have these."""

    played: bool | UnsetType = UNSET
    finished: bool | UnsetType = UNSET
    # For a game that is raced letter by letter.
    letters_used: int | UnsetType = UNSET
    letters_left: int | UnsetType = UNSET
    cleared: Cleared | UnsetType | None = UNSET


class Standing(LiveFields, kw_only=True):
    """`entrant` counts players in the order of joining, and never changes."""

    entrant: int
    rank: int
    player: Player
    points: int
    rounds_won: int
    # One for each round that has ended.
    rounds: list[RoundPoints]
    # Null outside a round, and in a game that keeps its scores secret until the end.
    live_score: int | None = None
    in_round: bool = False
    # Left out of later rounds until they join again.
    away: bool = False
    # A host has hidden the name, and `player.name` is a stand-in.
    name_hidden: bool = False


class StandingChange(LiveFields, kw_only=True):
    """Fields to lay over those of the standing with this `entrant`."""

    entrant: int
    live_score: int | UnsetType | None = UNSET


class Board(Struct):
    """A leader's seat, as it stood at the slowest player who is still playing."""

    entrant: int
    seat: SeatChange


class Stage(Struct):
    """What the big screen may show of the running round. `table` has the game's match fields."""

    step: int
    boards: list[Board]
    table: dict[str, Any]


class Tournament(Struct, kw_only=True):
    id: str
    club_id: str
    public: bool
    version: int
    status: TournamentStatus
    # The latest round to have started, or 0.
    round: int
    # The caller's match in that round, and their `entrant`.
    match_id: str | None
    you: int | None
    rounds: list[Round]
    standings: list[Standing]
    # Null unless a round is being played.
    stage: Stage | None
    created_at: dt.datetime
    starts_at: dt.datetime | None
    break_s: int | None
    repeat: Repeat | None
    time_zone: str
    # When the next round starts by itself, or else when the tournament gives up on its host.
    next_round_at: dt.datetime | None
    expires_at: dt.datetime | None
    ended_at: dt.datetime | None
    # `played`, `host`, `too_few_players`, `abandoned` or `skipped`. More may be added.
    end_reason: str | None
    # The next of a repeating tournament.
    next_tournament_id: str | None


class RoundResult(Struct):
    """`place` is null for a player with no score."""

    entrant: int
    player: Player
    match_id: str
    score: int | None
    place: int | None
    points: int


class Highlight(Struct):
    """The round's best move. `before` is its player's match just before it."""

    entrant: int
    player: Player
    points: int
    move: dict[str, Any]
    before: Match
    after: Seat


class RoundReport(Struct):
    """A round that has ended, best first."""

    round: int
    results: list[RoundResult]
    highlight: Highlight | None


class TournamentSummary(Struct, kw_only=True):
    """A row in a list. Only the gateway knows `club_name`."""

    id: str
    club_id: str
    club_name: str = ""
    status: TournamentStatus
    round: int
    rounds: list[NewRound]
    players: int
    created_at: dt.datetime
    starts_at: dt.datetime | None
    repeat: Repeat | None
    ended_at: dt.datetime | None
    end_reason: str | None
    winners: list[Player]


class TournamentList(Struct):
    tournaments: list[TournamentSummary]
    next_cursor: str | None


class RecordedRound(Struct, kw_only=True):
    """`matches` has those that count: none that is void, or whose player has dropped out."""

    game: str
    level: str
    clock_s: int
    seed: str
    commitment: str
    matches: list[Record]


class TournamentRecord(Struct, kw_only=True):
    """What `wordrace verify` checks. It has only the rounds that were played."""

    format: int
    kind: Literal["tournament"]
    id: str
    club_id: str
    rounds: list[RecordedRound]
    standings: list[Standing]


class TournamentSnapshot(Struct, tag="snapshot"):
    tournament: Tournament
    now: dt.datetime


class TournamentUpdate(Struct, tag="update"):
    """Play in the running round. It changes no `version`. `stage` replaces the one before."""

    round: int
    standings: list[StandingChange]
    stage: Stage | UnsetType | None = UNSET


class Reactions(Struct, tag="reactions"):
    """How many of each emoji have been sent since the last such frame."""

    counts: dict[str, int]


TournamentFrame = TournamentSnapshot | TournamentUpdate | Reactions | Error | Pong
