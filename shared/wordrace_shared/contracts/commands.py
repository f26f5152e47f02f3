"""What the gateway asks of the game service, and what the game service tells it.

Every command is safe to send again. The docstring of each names its reply.
"""

from msgspec import Raw, Struct

from ..wire.matches import NewMatch
from ..wire.moves import Move
from .events import Skill

QUICK_MATCH_KEY = "quickmatch"


class Actor(Struct, frozen=True):
    id: str
    bot: bool = False


class _Command(Struct, frozen=True, tag=True):
    @property
    def key(self) -> str:
        """Commands with one key go to one worker while it lives. That saves reads, no more."""
        return ""


class _ForMatch(_Command, frozen=True):
    match_id: str

    @property
    def key(self) -> str:
        return self.match_id


class Create(_ForMatch, frozen=True):
    """Match. The sender draws the id, which a Daily ignores, since it has its own."""

    actor: Actor
    request: NewMatch


class Join(_ForMatch, frozen=True):
    """Match."""

    actor: Actor


class Start(_ForMatch, frozen=True):
    """Match."""

    player_id: str


class Withdraw(_ForMatch, frozen=True):
    """Match. The creator calls off a match that is waiting, a quick match included."""

    player_id: str


class Rematch(_ForMatch, frozen=True):
    """The next Match."""

    actor: Actor


class MakeMove(_ForMatch, frozen=True):
    """Match, unless there is a `receipt`.

    With one, a move that is newly stored gets no reply: its `Change` carries the receipt instead,
    which saves a message. A move that was already stored gets null.
    """

    player_id: str
    move: Move
    receipt: str = ""


class Look(_ForMatch, frozen=True):
    """Match, as this player sees it, or a spectator."""

    player_id: str | None


class GetVersion(_ForMatch, frozen=True):
    """The match's version, checked against the log. Asking also keeps its bots and clocks going."""


class Preview(_ForMatch, frozen=True):
    """Readout."""

    player_id: str
    cards: tuple[int, ...]


class GetRecord(_ForMatch, frozen=True):
    """Record."""


class GetReplay(_ForMatch, frozen=True):
    """Replay."""

    cursor: str | None


class Void(_ForMatch, frozen=True):
    """Match."""


class _ForQuickMatch(_Command, frozen=True):
    @property
    def key(self) -> str:
        return QUICK_MATCH_KEY


class Seek(_ForQuickMatch, frozen=True):
    """Match: the rated match that the player is already in, or else a seat in a new one."""

    actor: Actor
    game: str
    level: str | None
    skill: Skill


class Presence(_ForQuickMatch, frozen=True):
    """Null. The player of a waiting quick match is still here, or has gone.

    One who is not heard of for 15 seconds has gone too.
    """

    match_id: str
    here: bool


class GetToday(_Command, frozen=True):
    """Today."""

    player_id: str | None


class GetRules(_Command, frozen=True):
    """RuleTables."""


class GetSigningKey(_Command, frozen=True):
    """A key in hex for signing credentials. It is the same for all gateways, and tells no seed."""


class HidePlayer(_Command, frozen=True):
    """Null, once the log has it."""

    player_id: str
    hidden: bool


Command = (
    Create
    | Join
    | Start
    | Withdraw
    | Rematch
    | MakeMove
    | Look
    | GetVersion
    | Preview
    | GetRecord
    | GetReplay
    | Void
    | Seek
    | Presence
    | GetToday
    | GetRules
    | GetSigningKey
    | HidePlayer
)


class Change(Struct, frozen=True, gc=False):
    """Published on a match's view subject when it reaches `version`, from the one before.

    `frames` has a whole update frame for each seat, and last the spectators'. It is empty if an
    update cannot carry the change, and then every viewer needs a snapshot.
    """

    version: int
    frames: tuple[Raw, ...]
    receipt: str = ""
