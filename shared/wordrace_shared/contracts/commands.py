"""What the gateway asks of the game service, and what the game service tells it.

Every command is safe to send again. None acts late: a worker stores nothing for a command that
has expired, and the commands that overwrite each other carry what is needed to put them in order.
"""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from msgspec import Struct, field

from ..wire.matches import Match, NewMatch
from ..wire.moderation import Evidence
from ..wire.records import Record, Replay
from ..wire.service import RuleTables, Today, WordLookUp
from ..wire.status import Status
from .events import Skill, StoredMove
from .formats import Formats
from .requests import Reply, Request
from .review_events import Review

QUICK_MATCH_KEY = "quickmatch"

# A worker puts in whatever encodes as a frame, and a gateway takes it out as `Raw`.
Frame = TypeVar("Frame")


class Actor(Struct, frozen=True):
    id: str
    bot: bool = False


class Command(Request[Reply], frozen=True, kw_only=True):
    """`GameLink` sets the two times, by the clock of the worker that it sends the command to.

    Both are 0 if the sender is from a release that doesn't set them.
    """

    # When it was first sent, unless the caller gives an earlier time. Every copy has the same.
    issued_at_ms: int = 0
    expires_at_ms: int = 0
    # Stands for the network that asked, so that a worker can be fair between networks.
    origin: str = ""

    @property
    def key(self) -> str:
        """Commands with one key go to one worker while it lives. That saves reads, no more."""
        return ""


class _ForMatch(Command[Reply], frozen=True):
    match_id: str

    @property
    def key(self) -> str:
        return self.match_id


class Create(_ForMatch[Match], tag="Create", frozen=True):
    """The sender draws the id. A Daily ignores it, since it has its own."""

    actor: Actor
    request: NewMatch


class Arrange(_ForMatch[Match], tag="Arrange", frozen=True):
    """`Create`, for a request with terms that an earlier release would pass over in silence."""

    actor: Actor
    request: NewMatch


def needs_arranging(request: NewMatch) -> bool:
    asked = (request.invite, request.start, request.view, request.best_of)
    return asked != ((), "auto", "open", None)


class Join(_ForMatch[Match], tag="Join", frozen=True):
    actor: Actor


class Start(_ForMatch[Match], tag="Start", frozen=True):
    player_id: str


class Withdraw(_ForMatch[Match], tag="Withdraw", frozen=True):
    """The host calls off a match that is waiting, a quick match included."""

    player_id: str


class Decline(_ForMatch[Match], tag="Decline", frozen=True):
    player_id: str


class GiveUpSeat(_ForMatch[Match], tag="GiveUpSeat", frozen=True):
    player_id: str


class RemoveGuest(_ForMatch[Match], tag="RemoveGuest", frozen=True):
    player_id: str
    guest_id: str


class SetSeats(_ForMatch[Match], tag="SetSeats", frozen=True):
    player_id: str
    capacity: int


class CloseSeats(_ForMatch[Match], tag="CloseSeats", frozen=True):
    player_id: str


class HostHere(_ForMatch[None], tag="HostHere", frozen=True):
    """The host of a lobby that waits for them has it open."""

    player_id: str


class Rematch(_ForMatch[Match], tag="Rematch", frozen=True):
    """The reply is the next match. One who is `unwelcome` may accept an offer, but make none."""

    actor: Actor
    unwelcome: bool = False


class MakeMove(_ForMatch[Match | None], tag="MakeMove", frozen=True):
    """The reply is the match, unless there is a `receipt`.

    With one, a move that is newly stored gets no reply: its `Change` carries the receipt instead,
    which saves a message. A move that was already stored gets null.
    """

    player_id: str
    move: StoredMove
    receipt: str = ""


class Look(_ForMatch[Match], tag="Look", frozen=True):
    """The match as this player sees it, or as a spectator does."""

    player_id: str | None


class GetVersion(_ForMatch[int], tag="GetVersion", frozen=True):
    """The match's version, checked against the log. Asking also keeps its bots and clocks going."""


class Preview(_ForMatch[dict[str, Any]], tag="Preview", frozen=True):
    """The selection and the reply are the game's own. See `PreviewInfo` in the catalog."""

    player_id: str
    selection: Any = field(name="cards")


class GetRecord(_ForMatch[Record], tag="GetRecord", frozen=True):
    pass


class GetReplay(_ForMatch[Replay], tag="GetReplay", frozen=True):
    cursor: str | None


class Void(_ForMatch[Match], tag="Void", frozen=True):
    pass


class GetEvidence(_ForMatch[Evidence], tag="GetEvidence", frozen=True):
    pass


class SetReview(_ForMatch[None], tag="SetReview", frozen=True):
    """A moderator's word on a score. It is refused unless the review is still as it `was`."""

    player_id: str
    review: Review | None
    was: Review | None


class _ForQuickMatch(Command[Reply], frozen=True):
    """Of two for one player or match, the one that was issued later stands."""

    @property
    def key(self) -> str:
        return QUICK_MATCH_KEY


class Seek(_ForQuickMatch[Match], tag="Seek", frozen=True):
    """The reply is the rated match that the player is already in, or else a seat in a new one."""

    actor: Actor
    game: str
    level: str | None
    skill: Skill
    # Players whom this one must not meet.
    apart: tuple[str, ...] = ()


class Presence(_ForQuickMatch[None], tag="Presence", frozen=True):
    """The player of a waiting quick match is still here, or has gone.

    One who is not heard of for 15 seconds has gone too.
    """

    match_id: str
    here: bool


class GetToday(Command[Today], tag="GetToday", frozen=True):
    player_id: str | None


class GetRules(Command[RuleTables], tag="GetRules", frozen=True):
    pass


class LookUpWord(Command[WordLookUp], tag="LookUpWord", frozen=True):
    """`word` is in capitals. `rules` defaults to the version that new matches get."""

    word: str
    rules: int | None = None


class GetSigningKey(Command[str], tag="GetSigningKey", frozen=True):
    """A key in hex for signing credentials. It is the same for all gateways, and tells no seed."""


class HidePlayer(Command[int | None], tag="HidePlayer", frozen=True):
    """Hide or show a player, if the log has exactly `after` such entries for them so far.

    The reply is null once the log has it. Otherwise it is the true number of entries, for a sender
    who still means it to try again with. So a late ban can't overwrite its own lifting.
    """

    player_id: str
    hidden: bool
    after: int | None = None


class MarkBot(Command[int | None], tag="MarkBot", frozen=True):
    """Mark a player as a bot, or take that back. `after` and the reply are as in `HidePlayer`."""

    player_id: str
    bot: bool
    after: int | None = None


class GetUpkeep(Command[Status], tag="GetUpkeep", frozen=True):
    """The parts of a status that take a look at NATS."""


class SwitchOn(Command[Formats], tag="SwitchOn", frozen=True):
    """The reply is what is switched on afterwards. Nothing is ever switched off."""

    formats: Formats


AnyCommand = (
    Create
    | Arrange
    | Join
    | Start
    | Withdraw
    | Decline
    | GiveUpSeat
    | RemoveGuest
    | SetSeats
    | CloseSeats
    | HostHere
    | Rematch
    | MakeMove
    | Look
    | GetVersion
    | Preview
    | GetRecord
    | GetReplay
    | Void
    | GetEvidence
    | SetReview
    | Seek
    | Presence
    | GetToday
    | GetRules
    | LookUpWord
    | GetSigningKey
    | HidePlayer
    | MarkBot
    | GetUpkeep
    | SwitchOn
)


class Change(Struct, Generic[Frame], frozen=True, gc=False):
    """Published on a topic's subject when it reaches `version`, from the one before.

    `frames` has a whole update frame for each private view, such as a seat's, and last the public
    one. It is empty if an update cannot carry the change, and then every viewer needs a snapshot.
    """

    version: int
    frames: Sequence[Frame]
    receipt: str = ""
