"""A club's socket, which only says when the club is worth fetching again."""

from .follower import Follower
from .frames import CLUB


class ClubChanges(Follower):
    _dialect = CLUB
    _usage = "Follow a club only with `async for club in client.follow_club(id)`."
    _stale = False

    async def next(self) -> None:
        """Waits until there has been a change since the last call."""
        await self._wait(lambda: self._stale)
        self._stale = False

    def _fold(self, frame: object) -> None:
        # The frame that opens a socket counts too, since a change may have been missed before it.
        self._stale = True
