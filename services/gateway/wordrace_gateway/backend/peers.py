"""What gateways tell each other. All of it may be lost, so none of it is the only record."""

import time

from msgspec import Struct

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.condition import Trouble

PLAYERS = subjects.gateways("players")
AUDIENCES = subjects.gateways("audiences")
CLUBS = subjects.gateways("clubs")
REACTIONS = subjects.gateways("reactions")

AUDIENCE_PERIOD_S = 2.0
MAX_AUDIENCES = 1000


class PlayerChanged(Struct):
    """`ended` holds the hashes of credentials that no longer stand."""

    player_id: str
    renamed: bool = False
    ended: list[bytes] = []
    banned: bool | None = None
    sender: str = ""


class ClubChanged(Struct):
    """A host changed something, or a member has gone. `renamed` had their name hidden or shown."""

    club_id: str
    renamed: str | None = None
    sender: str = ""


class Reacted(Struct):
    tournament_id: str
    emoji: str


class Audiences(Struct):
    """One gateway's spectators of each listed match."""

    sender: str
    counts: dict[str, int]
    # The label of the formats that it knows, for `wordrace switch-on`. The first release sent none.
    formats: str = ""
    # What keeps it from its database, for `wordrace status`.
    trouble: Trouble | None = None


class OtherAudiences:
    def __init__(self) -> None:
        self._heard: dict[str, tuple[dict[str, int], float]] = {}

    def hear(self, audiences: Audiences) -> None:
        self._heard = self._current()
        self._heard[audiences.sender] = (audiences.counts, time.monotonic())

    def count(self, match_id: str) -> int:
        return sum(counts.get(match_id, 0) for counts, _ in self._current().values())

    def _current(self) -> dict[str, tuple[dict[str, int], float]]:
        oldest_s = time.monotonic() - 3 * AUDIENCE_PERIOD_S
        return {sender: heard for sender, heard in self._heard.items() if heard[1] > oldest_s}
