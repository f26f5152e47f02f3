"""The routes of matches."""

import asyncio
import contextlib
import datetime as dt
from collections.abc import Sequence
from typing import Literal

from wordrace_shared.wire.matches import (
    Match,
    Mode,
    NewMatch,
    Pace,
    QuickMatch,
    SeatCount,
    StartRule,
    Strength,
    View,
)
from wordrace_shared.wire.suit_spell import Readout

from .live import LiveMatch
from .session import Session, checked_id

MOVED_WITHIN_S = 5


class MatchRoutes(Session):
    async def create_match(
        self,
        game: str,
        mode: Mode = "challenge",
        *,
        level: str | None = None,
        pace: Pace | None = None,
        seats: int | None = None,
        clock_s: int | None = None,
        date: dt.date | None = None,
        listed: bool = False,
        bots: Sequence[Strength] = (),
        invite: Sequence[str] = (),
        start: StartRule = "auto",
        view: View = "open",
        best_of: Literal[3, 5, 7] | None = None,
    ) -> Match:
        """The caller takes seat 0."""
        invited = (invite,) if isinstance(invite, str) else tuple(invite)
        terms = (game, mode, level, pace, seats, clock_s, date, listed, tuple(bots), invited)
        body = NewMatch(*terms, start, view, best_of)
        return await self._ask("POST", "/matches", Match, body, once=mode != "daily")

    async def quick_match(self, game: str, level: str | None = None) -> Match:
        """Wait, for as long as it takes, until there is a rival. Cancel it to leave the queue."""
        while True:
            match = await self._ask("POST", "/quick-match", Match, QuickMatch(game, level))
            match_id: str | None = match.id
            while match_id:
                async with self.connect(match_id) as live:
                    match = await live.until(lambda match: match.status != "waiting")
                    if match.cancel_reason not in ("requeued", "expired"):
                        return match
                    with contextlib.suppress(TimeoutError):
                        async with asyncio.timeout(MOVED_WITHIN_S):
                            await live.until(lambda match: match.next_match_id)
                    match_id = live.match.next_match_id

    async def join(self, match_id: str) -> Match:
        return await self._ask("POST", f"{_path(match_id)}/join", Match)

    async def decline(self, match_id: str) -> Match:
        return await self._ask("POST", f"{_path(match_id)}/decline", Match)

    async def leave(self, match_id: str) -> Match:
        """Give up a seat in a lobby."""
        return await self._ask("POST", f"{_path(match_id)}/leave", Match)

    async def remove(self, match_id: str, player_id: str) -> Match:
        path = f"{_path(match_id)}/players/{checked_id(player_id, 'player')}"
        return await self._ask("DELETE", path, Match)

    async def set_seats(self, match_id: str, seats: int) -> Match:
        return await self._ask("POST", f"{_path(match_id)}/seats", Match, SeatCount(seats))

    async def close_seats(self, match_id: str) -> Match:
        """Take no more players in the caller's own anytime challenge."""
        return await self._ask("POST", f"{_path(match_id)}/close", Match)

    async def start(self, match_id: str) -> Match:
        """Start the caller's own race, even with seats to spare."""
        return await self._ask("POST", f"{_path(match_id)}/start", Match)

    async def withdraw(self, match_id: str) -> Match:
        """Call off the caller's own race while it waits."""
        return await self._ask("POST", f"{_path(match_id)}/withdraw", Match)

    async def rematch(self, match_id: str) -> Match:
        """Take a seat in the next match."""
        return await self._ask("POST", f"{_path(match_id)}/rematch", Match)

    async def match(self, match_id: str) -> Match:
        return await self.get(_path(match_id), Match)

    async def preview(self, match_id: str, cards: Sequence[int]) -> Readout:
        """What these Suit Spell cards would score. It spends nothing."""
        return await self.get(
            f"{_path(match_id)}/preview", Readout, cards=",".join(map(str, cards))
        )

    def connect(self, match_id: str) -> LiveMatch:
        """Play or watch: `async with client.connect(id) as live`."""
        return LiveMatch(self._socket_url(_path(match_id)), self._credentials(), self._patience_s)


def _path(match_id: str) -> str:
    return f"/matches/{checked_id(match_id, 'match')}"
