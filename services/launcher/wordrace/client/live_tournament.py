"""A tournament that keeps itself current."""

from collections import Counter
from collections.abc import AsyncIterator, Callable

from wordrace_shared.wire.tournaments import (
    Reactions,
    Tournament,
    TournamentSnapshot,
    TournamentUpdate,
)

from .follower import Follower
from .frames import TOURNAMENT, updated_tournament


class LiveTournament(Follower):
    """Made by `Client.follow`, and used as `async with client.follow(id) as live`."""

    _dialect = TOURNAMENT
    _usage = "Use a tournament only inside `async with client.follow(id) as live`."

    def __init__(self, url: str, headers: dict[str, str], patience_s: float) -> None:
        super().__init__(url, headers, patience_s)
        self._tournament: Tournament | None = None
        # How many of each emoji have arrived.
        self.reactions: Counter[str] = Counter()

    @property
    def tournament(self) -> Tournament:
        """The latest that has arrived. A change replaces it, and never alters it."""
        if self._tournament is None:
            raise RuntimeError(self._usage)
        return self._tournament

    async def __aiter__(self) -> AsyncIterator[Tournament]:
        """The tournament now and after each change, to its end. A slow reader skips ahead."""
        seen = None

        def changed() -> bool:
            return self._tournament is not seen

        while seen is None or not is_over(seen):
            await self._wait(changed)
            seen = self.tournament
            yield seen

    async def until(self, condition: Callable[[Tournament], object]) -> Tournament:
        """Wait until the tournament meets `condition`."""
        await self._wait(lambda: condition(self.tournament))
        return self.tournament

    async def result(self) -> Tournament:
        """Wait until the tournament has finished or been cancelled."""
        return await self.until(is_over)

    def _fold(self, frame: object) -> None:
        if isinstance(frame, TournamentSnapshot):
            self._tournament = frame.tournament
        elif isinstance(frame, TournamentUpdate):
            self._tournament = updated_tournament(self.tournament, frame)
        elif isinstance(frame, Reactions):
            self.reactions.update(frame.counts)


def is_over(tournament: Tournament) -> bool:
    return tournament.status in ("finished", "cancelled")
