"""What the gateway asks of the game service about tournaments, and what it is told.

The game service knows nothing of members or hosts. The gateway has checked the caller's rights
before it sends any of these.
"""

from typing import Any

from msgspec import Struct

from ..wire.tournaments import (
    NewTournament,
    RoundReport,
    Tournament,
    TournamentSummary,
)
from .commands import Actor, Command
from .requests import Reply

# The public club whose tournaments the house bots play under `--demo`.
HOUSE_CLUB_ID = "houseclub"


class _ForTournament(Command[Reply], frozen=True):
    tournament_id: str

    @property
    def key(self) -> str:
        return self.tournament_id


class CreateTournament(_ForTournament[Tournament], tag="CreateTournament", frozen=True):
    """The sender draws the id. The `entrants` join at once, with this `order`."""

    club_id: str
    public: bool
    request: NewTournament
    entrants: tuple[Actor, ...] = ()
    order: int = 0


class LookAtTournament(_ForTournament[Tournament], tag="LookAtTournament", frozen=True):
    player_id: str | None


class Enter(_ForTournament[Tournament], tag="Enter", frozen=True):
    """`order` rises with each `Enter` or `Bar` of one player, and a lower one does nothing."""

    actor: Actor
    order: int


class Leave(_ForTournament[Tournament], tag="Leave", frozen=True):
    player_id: str


class Bar(_ForTournament[None], tag="Bar", frozen=True):
    """How the player now stands with the site and the club. A finished one ignores `removed`."""

    player_id: str
    banned: bool
    removed: bool
    order: int


class StartRound(_ForTournament[Tournament], tag="StartRound", frozen=True):
    """Here and in the other orders of a host, the reply is as `player_id` sees it."""

    player_id: str
    round: int


class CutRound(_ForTournament[Tournament], tag="CutRound", frozen=True):
    player_id: str
    round: int


class EndTournament(_ForTournament[Tournament], tag="EndTournament", frozen=True):
    """Cancels one that waits, and finishes one that is between rounds."""

    player_id: str


class StopRepeat(_ForTournament[Tournament], tag="StopRepeat", frozen=True):
    """This tournament stays as it is, and none of its repeat that is later is played."""

    player_id: str


class GetRoundReport(_ForTournament[RoundReport], tag="GetRoundReport", frozen=True):
    round: int


class GetRoundMatchIds(_ForTournament[list[str]], tag="GetRoundMatchIds", frozen=True):
    """Of a round that has ended. Unlike its report, it has those of players who dropped out."""

    round: int


class SharedView(Struct):
    """The spectators' view, and each player's match in its latest round."""

    tournament: Tournament
    match_ids: dict[str, str]


class GetSharedView(_ForTournament[SharedView], tag="GetSharedView", frozen=True):
    pass


class GetTournamentVersion(_ForTournament[int], tag="GetTournamentVersion", frozen=True):
    pass


class Attendance(_ForTournament[None], tag="Attendance", frozen=True):
    """All who have a socket open at this gateway on the tournament, or on their round of it."""

    gateway: str
    player_ids: tuple[str, ...]


ATTENDANCE_PERIOD_S = 1.0


class MatchProgress(Struct, frozen=True, gc=False):
    """One player's round. `live` is what all may see, as fields of a `Standing`."""

    match_id: str
    version: int
    started: bool
    over: bool
    deadline_ms: int
    step: int
    live: dict[str, Any]


class ReportProgress(_ForTournament[None], tag="ReportProgress", frozen=True):
    """From the worker that holds some matches to the one that holds their tournament."""

    matches: tuple[MatchProgress, ...]


class Scope(Struct, frozen=True):
    """What decides who may read a tournament or a round. It never changes."""

    club_id: str
    public: bool
    tournament_id: str
    # Whose round it is.
    player_id: str | None = None


class GetTournamentScope(_ForTournament[Scope], tag="GetTournamentScope", frozen=True):
    pass


class GetRoundScope(Command[Scope], tag="GetRoundScope", frozen=True):
    """For a match whose id passes `is_round_id`."""

    match_id: str

    @property
    def key(self) -> str:
        return self.match_id


class _ForClub(Command[Reply], frozen=True):
    club_id: str

    @property
    def key(self) -> str:
        return self.club_id


class Agenda(Struct):
    """The open tournaments, with the one that a club's pages should show first."""

    tournaments: list[TournamentSummary]
    last_tournament_id: str | None


class GetAgenda(_ForClub[Agenda], tag="GetAgenda", frozen=True):
    pass


class CloseAgenda(_ForClub[None], tag="CloseAgenda", frozen=True):
    """The club's last member has gone, so nothing more of it is to start."""


AnyTournamentCommand = (
    CreateTournament
    | LookAtTournament
    | Enter
    | Leave
    | Bar
    | StartRound
    | CutRound
    | EndTournament
    | StopRepeat
    | GetRoundReport
    | GetRoundMatchIds
    | GetSharedView
    | GetTournamentVersion
    | Attendance
    | ReportProgress
    | GetTournamentScope
    | GetRoundScope
    | GetAgenda
    | CloseAgenda
)


class Stored(Struct, tag="stored"):
    """Published when a tournament reaches `version`. It is `urgent` if a round began or ended."""

    version: int
    urgent: bool


class Live(Struct, tag="live"):
    """The whole of a running round, by `entrant`, so that one that is lost does no harm."""

    round: int
    standings: dict[int, dict[str, Any]]
    stage: dict[str, Any] | None


TournamentNews = Stored | Live
