"""Waits for races: it answers challenges, enters tournaments, and gives each match as it starts."""

import contextlib
from collections.abc import AsyncIterator, Callable, Sequence

from wordrace_shared.contracts.games import GAMES
from wordrace_shared.runtime.recent import Recent
from wordrace_shared.wire.inbox import InboxItem, RaceCall
from wordrace_shared.wire.standings import MatchList

from .errors import Refused
from .matches import MatchRoutes
from .rivals import RivalRoutes
from .tournaments import TournamentRoutes

# Far more than an inbox can hold at once.
MAX_REMEMBERED = 2000


class Races(MatchRoutes, RivalRoutes, TournamentRoutes):
    async def races(
        self, *games: str, accept: Callable[[InboxItem], bool] = lambda _: True
    ) -> AsyncIterator[str]:
        """Give the id of each match in which the caller has a game to play. It never ends.

        A challenge is declined, and a tournament left alone, if it has a game that isn't among
        `games`, or if `accept` says no. With no `games`, all are played.
        """
        games = games or tuple(GAMES)
        seen: Recent[object, bool] = Recent(MAX_REMEMBERED)

        def is_new(key: object) -> bool:
            known = seen.get(key)
            seen.put(key, True)
            return not known

        begun = await self._begun(games)
        async with contextlib.aclosing(self.follow_inbox(games)) as inboxes:
            async for inbox in inboxes:
                ready = [await self._match_of(call) for call in inbox.racing if is_new(repr(call))]
                for match_id in (*ready, *begun):
                    if match_id and is_new(match_id):
                        yield match_id
                begun = []
                for item in reversed(inbox.items):
                    # A tournament is entered again each time that it leaves the caller out.
                    entered = item.tournament is not None and item.tournament.entered
                    if entered:
                        seen.drop(item.id)
                    elif is_new(item.id):
                        match_id = await self._answer(item, games, accept)
                        if match_id and is_new(match_id):
                            yield match_id

    async def _begun(self, games: Sequence[str]) -> list[str]:
        """Anytime challenges that an earlier run of the program left unfinished."""
        listed = await self.get("/me/games", MatchList, state="open", limit=100)
        return [
            match.id
            for match in listed.matches
            if (match.mode, match.pace, match.turn) == ("challenge", "anytime", "yours")
            and match.game in games
        ]

    async def _match_of(self, call: RaceCall) -> str | None:
        if call.tournament_id is None:
            return call.match_id
        with contextlib.suppress(Refused):
            tournament = await self.tournament(call.tournament_id)
            return tournament.match_id if tournament.status == "playing" else None
        return None

    async def _answer(
        self, item: InboxItem, games: Sequence[str], accept: Callable[[InboxItem], bool]
    ) -> str | None:
        """Returns a match that can be played at once. An offer that has lapsed is no error."""
        with contextlib.suppress(Refused):
            if item.match and item.state == "invited":
                if item.match.game not in games or not accept(item):
                    await self.decline(item.match.id)
                elif (await self.join(item.match.id)).pace == "anytime":
                    return item.match.id
            elif item.tournament_id and item.state in ("open", "under_way"):
                rounds = (await self.tournament(item.tournament_id)).rounds
                if all(each.game in games for each in rounds) and accept(item):
                    await self.join_tournament(item.tournament_id)
        return None
