"""The prize that a game may pay once for each player, level and day, and its streak."""

import datetime as dt

from wordrace_shared.contracts.dates import day_closes_ms
from wordrace_shared.contracts.events import Event, PrizeClaimed
from wordrace_shared.log.interface import Log
from wordrace_shared.runtime.clock import Clock

from ..aggregate import Draft, LastValue
from ..installation.secret import Secret
from ..store.keys import log_key
from ..store.repository import Repository


class Prizes:
    def __init__(self, log: Log[Event], clock: Clock, secret: Secret) -> None:
        self._stored = Repository(LastValue[Event](), log, clock)
        self._secret = secret

    async def standing(
        self, player_id: str, game: str, level: str, day: dt.date
    ) -> tuple[bool, int]:
        """Whether the day's prize is paid, and the day's place in the player's streak."""
        claim = await self._stored.find(self._key(player_id, game, level, day))
        if isinstance(claim, PrizeClaimed):
            return True, claim.streak_day
        return False, await self._streak_day(player_id, game, level, day)

    async def claim(
        self, player_id: str, game: str, level: str, day: dt.date, match_id: str
    ) -> int:
        """The streak day to pay this match for, or 0 if another of the player's got there first.

        The claim is stored before the move, and names the match, so a retry is paid just the same.
        """

        async def decision(draft: Draft[Event, Event]) -> None:
            if draft.before is None:
                streak_day = await self._streak_day(player_id, game, level, day)
                late = draft.now_ms >= day_closes_ms(day)
                draft.add(PrizeClaimed(player_id, game, level, day, match_id, streak_day, late))

        claim = await self._stored.change(self._key(player_id, game, level, day), decision)
        if isinstance(claim, PrizeClaimed) and claim.match_id == match_id:
            return claim.streak_day
        return 0

    async def _streak_day(self, player_id: str, game: str, level: str, day: dt.date) -> int:
        earlier = await self._stored.find(self._key(player_id, game, level, day - dt.timedelta(1)))
        return (
            earlier.streak_day + 1 if isinstance(earlier, PrizeClaimed) and not earlier.late else 1
        )

    def _key(self, player_id: str, game: str, level: str, day: dt.date) -> str:
        return log_key("prize", self._secret.derived_id("prize", player_id, game, level, day))
