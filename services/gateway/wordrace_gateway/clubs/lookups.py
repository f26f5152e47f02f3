"""Finds a club by its code, at a rate that makes guessing hopeless.

Only a wrong code is charged, so a whole room can come in at once. But while a bucket is empty a
right code is refused too, or a guesser could tell it from the others.
"""

from .. import limits
from ..backend.database import Database
from ..limits import Limiter, Rate
from . import codes, rows
from .refusals import club_shut, several_codes, wrong_code
from .rows import ClubRow


class Lookups:
    def __init__(self, database: Database, limiter: Limiter) -> None:
        self._database, self._limiter = database, limiter

    async def to_join(self, typed: str, player_id: str, address: str) -> ClubRow:
        club = await self._find(typed, player_id)
        buckets = {limits.WRONG_CODES: player_id, limits.WRONG_CODES_AT_ADDRESS: address}
        return self._charged(club, buckets)

    async def to_show(self, typed: str, player_id: str | None, address: str) -> ClubRow:
        """A member has nothing to guess, so a neighbour's guesses never shut them out."""
        club = await self._find(typed, player_id)
        if club and club.role:
            return club
        return self._charged(club, {limits.WRONG_LOOKUPS: address})

    async def _find(self, typed: str, player_id: str | None) -> ClubRow | None:
        found = codes.codes_in(typed)
        if len(found) > 1:
            raise several_codes()
        if not found:
            return None
        async with self._database.connection() as db:
            club = await rows.by_code(db, code := found.pop(), player_id)
            shut = None if club else await rows.even_shut(db, "", code, player_id)
        if shut and shut.role:
            raise club_shut()
        return club

    def _charged(self, club: ClubRow | None, buckets: dict[Rate, str]) -> ClubRow:
        """This follows the query and never waits, so guesses that are sent together all count."""
        for rate, who in buckets.items():
            self._limiter.check(rate, who)
        if club is None:
            for rate, who in buckets.items():
                self._limiter.spend(rate, who)
            raise wrong_code()
        return club
