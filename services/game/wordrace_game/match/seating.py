"""Who may sit in a challenge, and who runs its lobby."""

from msgspec import Struct
from msgspec.structs import replace

from wordrace_shared.contracts.lobby_events import Arranged, Departed, Departure


class Seating(Struct, frozen=True):
    capacity: int
    # Invited players who have yet to answer.
    kept: tuple[str, ...] = ()
    # It is empty until the first player sits, unless the match was `Arranged`.
    host: str = ""
    host_away: bool = False
    departures: tuple[Departed, ...] = ()
    terms: Arranged | None = None

    @property
    def manual(self) -> bool:
        return self.terms is not None and self.terms.manual

    def gone(self, how: Departure) -> list[str]:
        """Those whose latest departure was of this kind."""
        latest = {each.player_id: each.how for each in self.departures}
        return [player_id for player_id in latest if latest[player_id] == how]

    def has_departed(self, player_id: str) -> bool:
        return any(each.player_id == player_id for each in self.departures)

    def without_kept(self, player_id: str) -> "Seating":
        return replace(self, kept=tuple(each for each in self.kept if each != player_id))
