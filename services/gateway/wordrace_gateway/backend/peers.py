"""What gateways tell each other. All of it may be lost, so none of it is the only record."""

import time

from msgspec import Struct

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.condition import Trouble

PLAYERS = subjects.gateways("players")
AUDIENCES = subjects.gateways("audiences")
CLUBS = subjects.gateways("clubs")
REACTIONS = subjects.gateways("reactions")
# The id of a player whose inbox has changed.
INBOXES = subjects.gateways("inboxes")

AUDIENCE_PERIOD_S = 2.0
MAX_AUDIENCES = 1000
MAX_BOTS = 200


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
    # The bots that wait for challenges there, each with its games.
    bots: dict[str, list[str]] = {}
    # The kilobytes that each network has stored through it since it last said.
    stored: dict[str, float] = {}


class OtherAudiences:
    def __init__(self) -> None:
        self._heard: dict[str, tuple[Audiences, float]] = {}

    def hear(self, audiences: Audiences) -> None:
        self._heard = self._current()
        self._heard[audiences.sender] = (audiences, time.monotonic())

    def count(self, match_id: str) -> int:
        return sum(heard.counts.get(match_id, 0) for heard, _ in self._current().values())

    def bots(self) -> dict[str, list[str]]:
        each_gateways = (heard.bots for heard, _ in self._current().values())
        return {bot: games for bots in each_gateways for bot, games in bots.items()}

    def gateways(self) -> list[Audiences]:
        return [heard for heard, _ in self._current().values()]

    def _current(self) -> dict[str, tuple[Audiences, float]]:
        oldest_s = time.monotonic() - 3 * AUDIENCE_PERIOD_S
        return {sender: heard for sender, heard in self._heard.items() if heard[1] > oldest_s}
