"""Each player's pointer to their one rated match. It is stored, so its tags and names are fixed."""

import msgspec
from msgspec import UNSET, Struct, UnsetType

from wordrace_shared.contracts.commands import Actor
from wordrace_shared.contracts.events import Skill
from wordrace_shared.log.state_log import StateLog
from wordrace_shared.nats.bus import Bus
from wordrace_shared.runtime.clock import Clock

from ..aggregate import LastValue
from ..store.repository import Repository


class Seeker(Struct, frozen=True, tag="Seek"):
    """Who wants a race, and at what. `issued_at_ms` is their command's, or 0 if it had none."""

    actor: Actor
    game: str
    level: str | None
    skill: Skill
    issued_at_ms: int = 0
    # Players whom they must not meet.
    apart: frozenset[str] | UnsetType = UNSET


class Pointer(Struct, frozen=True):
    match_id: str
    seeker: Seeker = msgspec.field(name="seek")
    at_ms: int


def _decode(data: bytes) -> Pointer | None:
    """One that is damaged counts as none, and the player's next request replaces it."""
    try:
        return msgspec.json.decode(data, type=Pointer)
    except (ValueError, msgspec.DecodeError):
        return None


def pointer_repository(bus: Bus, clock: Clock) -> Repository[Pointer | None, Pointer | None]:
    log = StateLog(bus, msgspec.json.encode, _decode)
    return Repository(LastValue[Pointer | None](), log, clock)
