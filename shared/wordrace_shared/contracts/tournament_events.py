"""What the log holds of tournaments. Every later release must read all of it, so only ever add.

A tournament has one subject, each player's round is a match with its own, and so has each club's
agenda. A club's name, code and members are never here.
"""

from typing import Any, ClassVar, Literal

from msgspec import Struct

from .base_event import BaseEvent


class _Event(BaseEvent, frozen=True):
    since: ClassVar[int] = 2


class RoundEntered(_Event, tag="round_entered", frozen=True, kw_only=True):
    """Follows a match's `Created`, and makes it one player's round of a tournament."""

    tournament_id: str
    club_id: str
    public: bool
    round: int
    first_move_by_ms: int | None = None


class ClockCut(_Event, tag="clock_cut", frozen=True):
    """The match now ends at this earlier time."""

    deadline_ms: int


class RoundClosed(_Event, tag="round_closed", frozen=True):
    """Every match of the round is over. This one's seed is out, and its score may be shown."""


RoundMatchEvent = RoundEntered | ClockCut | RoundClosed


class RoundPlan(Struct, frozen=True):
    game: str
    level: str
    clock_s: int


class Series(Struct, frozen=True):
    """What the tournaments of one repeat share. `unplayed` counts towards ending it."""

    id: str
    every: Literal["hourly", "daily", "weekly"]
    first_ms: int
    unplayed: int = 0


class TournamentCreated(_Event, tag="tournament_created", frozen=True, kw_only=True):
    tournament_id: str
    club_id: str
    public: bool
    rounds: tuple[RoundPlan, ...]
    starts_at_ms: int | None = None
    break_s: int | None = None
    time_zone: str = "UTC"
    series: Series | None = None


class Entered(_Event, tag="entered", frozen=True):
    """A player joins, or comes back. `order` places this among their `Barred` events."""

    player_id: str
    bot: bool = False
    order: int = 0


class Left(_Event, tag="left", frozen=True):
    """The player keeps their points, and is left out of later rounds."""

    player_id: str


class Barred(_Event, tag="barred", frozen=True):
    """While either flag is set, the player is in no table and their scores count for nobody."""

    player_id: str
    banned: bool
    removed: bool
    order: int


class RoundDrawn(_Event, tag="round_drawn", frozen=True, kw_only=True):
    """Fixes all that the round's matches are made from. Nobody is shown it until `RoundStarted`.

    If they aren't all made before `starts_at_ms`, the round is drawn again as the next `attempt`.
    """

    round: int
    attempt: int
    rules: int
    words_hash: str
    seed: str
    setup: dict[str, Any]
    players: tuple[str, ...]
    starts_at_ms: int
    first_move_by_ms: int | None = None


class DrawDropped(_Event, tag="draw_dropped", frozen=True):
    """Another of the club's tournaments started first, so this one goes on waiting."""


class RoundStarted(_Event, tag="round_started", frozen=True):
    round: int


class RoundCut(_Event, tag="round_cut", frozen=True):
    deadline_ms: int


class RoundScore(Struct, frozen=True, gc=False):
    """`best_move` is the `n` of the player's best move, which made `best_points`."""

    player_id: str
    score: int
    best_move: int
    best_points: int


class RoundEnded(_Event, tag="round_ended", frozen=True):
    """The `absent` are left out of later rounds."""

    scores: tuple[RoundScore, ...]
    absent: tuple[str, ...] = ()


class ScoreVoided(_Event, tag="score_voided", frozen=True):
    round: int
    player_id: str


class TournamentEnded(_Event, tag="tournament_ended", frozen=True):
    """It is finished if any round was played, and otherwise cancelled."""

    reason: Literal["played", "host", "too_few_players", "abandoned", "skipped"]


class NextScheduled(_Event, tag="next_scheduled", frozen=True):
    tournament_id: str


class RepeatStopped(_Event, tag="repeat_stopped", frozen=True):
    pass


TournamentEvent = (
    TournamentCreated
    | Entered
    | Left
    | Barred
    | RoundDrawn
    | DrawDropped
    | RoundStarted
    | RoundCut
    | RoundEnded
    | ScoreVoided
    | TournamentEnded
    | NextScheduled
    | RepeatStopped
)


class AgendaSet(_Event, tag="agenda_set", frozen=True):
    """A club's tournaments. Only the `holder` may play rounds, which keeps them to one at a time.

    `listed` has every one that is open, each with the time it was listed, and perhaps some that
    have since ended. `last` is the latest of those that were played and are listed no more.
    """

    listed: tuple[tuple[str, int], ...] = ()
    holder: str | None = None
    last: str | None = None
