"""What a gateway remembers of clubs, so that a move or a frame needs no query.

Only a yes is taken from memory. A no is checked in PostgreSQL, so a player who has just joined
through one gateway is let in by every other, and joining needs no announcement.
"""

import time
from collections.abc import Callable
from typing import NamedTuple

from wordrace_shared.runtime.recent import Recent

from ..backend.database import Database, DatabaseAway
from . import codes

# A change is announced to every gateway. This bounds the harm of an announcement that is lost.
_TRUST_S = 30
_MAX_CLUBS = 5_000
_MAX_MEMBERSHIPS = 100_000
_FACTS = """
    SELECT name IS NULL AS gone, public, screen_key, reactions, shut,
        array(SELECT (player_id, number) FROM club_hidden_names WHERE club_id = $1) AS hidden
    FROM clubs WHERE id = $1"""


class Facts(NamedTuple):
    """`hidden` has the number of each hidden name's stand-in."""

    gone: bool
    public: bool
    screen_key: str | None
    reactions: bool
    shut: bool
    hidden: dict[str, int]


_NO_CLUB = Facts(True, False, None, False, False, {})


class ClubCache:
    """Its questions raise a refusal of 503 while PostgreSQL is away."""

    def __init__(self, database: Database) -> None:
        # How many changes have been heard of, for a caller who must know if it missed one.
        self.changes = 0
        self._database = database
        self._facts: Recent[str, tuple[Facts, float]] = Recent(_MAX_CLUBS)
        self._member_at_s: Recent[tuple[str, str], float] = Recent(_MAX_MEMBERSHIPS)
        self._changed_at_s: Recent[str, float] = Recent(_MAX_MEMBERSHIPS)
        self._all_changed_at_s = 0.0

    def forget(self, club_id: str, *, names_changed: bool) -> None:
        self.changes += 1
        self._changed_at_s.put(club_id, time.monotonic())
        if names_changed:
            self._facts.drop(club_id)

    def forget_all(self) -> None:
        self.changes += 1
        self._all_changed_at_s = time.monotonic()

    def last_known(self, club_id: str) -> Facts | None:
        """However old it is, unless its hidden names are known to have changed since."""
        known = self._facts.get(club_id)
        return known[0] if known else None

    async def facts(self, club_id: str) -> Facts:
        known = self._facts.get(club_id)
        if known and self._trusts(club_id, known[1]):
            return known[0]
        return await self._read(club_id)

    async def has_key(self, club_id: str, typed: str) -> bool:
        return await self._allows(club_id, lambda facts: codes.is_key(typed, facts.screen_key))

    async def is_open(self, club_id: str) -> bool:
        return await self._allows(club_id, lambda facts: not facts.shut)

    async def takes_reactions(self, club_id: str) -> bool:
        return await self._allows(club_id, lambda facts: facts.reactions)

    async def _allows(self, club_id: str, question: Callable[[Facts], bool]) -> bool:
        known = self._facts.get(club_id)
        if known and self._trusts(club_id, known[1]) and question(known[0]):
            return True
        return question(await self._read(club_id))

    async def has_member(self, club_id: str, player_id: str) -> bool:
        if self._trusts(club_id, self._member_at_s.get((club_id, player_id))):
            return True
        return bool(await self.members_among(club_id, [player_id]))

    async def members_among(self, club_id: str, player_ids: list[str]) -> set[str]:
        """This always asks PostgreSQL."""
        asked_at_s = time.monotonic()
        found = await self._database.fetch_promptly(
            "SELECT player_id FROM club_members WHERE club_id = $1 AND player_id = ANY($2)",
            *(club_id, player_ids),
        )
        members = {row["player_id"] for row in found}
        for player_id in player_ids:
            if player_id in members:
                self._member_at_s.put((club_id, player_id), asked_at_s)
            else:
                self._member_at_s.drop((club_id, player_id))
        return members

    def _trusts(self, club_id: str, read_at_s: float | None) -> bool:
        if self._database.away:
            raise DatabaseAway
        changed_at_s = max(self._changed_at_s.get(club_id) or 0, self._all_changed_at_s)
        return read_at_s is not None and read_at_s > max(time.monotonic() - _TRUST_S, changed_at_s)

    async def _read(self, club_id: str) -> Facts:
        asked_at_s = time.monotonic()
        found = await self._database.fetch_promptly(_FACTS, club_id)
        if not found:
            return _NO_CLUB
        gone, public, screen_key, reactions, shut, hidden = found[0]
        facts = Facts(gone, public, screen_key, reactions, shut, dict(hidden))
        # What was read while the club was being changed must not outlive the change.
        if asked_at_s > (self._changed_at_s.get(club_id) or 0):
            self._facts.put(club_id, (facts, asked_at_s))
        return facts
