"""Makes a move, with the two things that a pure decision can't supply: a hint and a prize."""

from wordrace_shared.contracts.events import Moved
from wordrace_shared.wire.moves import Hint, Move

from ..daily.days import Days
from ..match import decide
from ..match.decide import Draft
from ..match.state import Match, evolve
from ..slices import in_slices
from .match_store import Matches


class Moves:
    def __init__(self, matches: Matches, days: Days) -> None:
        self._matches = matches
        self._days = days

    async def make(
        self, match_id: str, player_id: str, move: Move, receipt: str = ""
    ) -> tuple[Match, bool]:
        """The match once the move is stored, and whether it had been stored before."""
        repeated = False

        async def decision(draft: Draft) -> None:
            nonlocal repeated
            match = draft.match
            number = decide.seat_to_move(match, player_id, move)
            repeated = number is None
            if number is None:
                return
            moved = Moved(number, move)
            if isinstance(move, Hint):
                advice = await in_slices(match.game.advise(match.seats[number].position, move))
                moved = Moved(number, move, advice)
            elif match.created.date is not None and match.info.prize:
                moved = await self._with_prize(match, moved)
            decide.make_move(draft, moved)

        match = await self._matches.change(match_id, decision, receipt)
        if repeated:
            # Whoever stored it may have died before telling the viewers.
            self._matches.announce(match)
        return match, repeated

    async def _with_prize(self, match: Match, moved: Moved) -> Moved:
        created, seat = match.created, match.seats[moved.seat]
        after = evolve(match, moved, match.updated_at_ms).seats[moved.seat]
        if created.date is None or not match.game.earns_prize(seat.position, after.position):
            return moved
        streak_day = await self._days.claim_prize(
            seat.player_id, created.game, created.level, created.date, match.id
        )
        return Moved(moved.seat, moved.move, streak_day=streak_day)
