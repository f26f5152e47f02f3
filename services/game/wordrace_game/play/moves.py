"""Makes a move, with the two things that a pure decision can't supply: advice and a prize."""

from wordrace_shared.contracts.events import Moved, StoredMove

from ..daily.prizes import Prizes
from ..match import decide
from ..match.decide import MatchDraft
from ..match.state import Match, evolve
from ..slices import in_slices
from .match_store import MatchStore


class Moves:
    def __init__(self, matches: MatchStore, prizes: Prizes) -> None:
        self._matches = matches
        self._prizes = prizes

    async def make(
        self, match_id: str, player_id: str, move: StoredMove, receipt: str = ""
    ) -> tuple[Match, bool]:
        """The match once the move is stored, and whether it had been stored before."""
        repeated = False

        async def decision(draft: MatchDraft) -> None:
            nonlocal repeated
            match = draft.state
            number = decide.seat_to_move(match, player_id, move)
            repeated = number is None
            if number is None:
                return
            game, advice, streak_day = match.game, None, 0
            if game.advice and (known := game.read_move(move)):
                advice = await in_slices(game.advice.find(match.seats[number].position, known))
            if advice is None and game.prize and match.created.date:
                streak_day = await self._claim_if_earned(match, Moved(number, move), draft.now_ms)
            draft.receipt = receipt
            decide.make_move(draft, Moved(number, move, advice, streak_day))

        match = await self._matches.change(match_id, decision)
        if repeated:
            # Whoever stored it may have died before telling the viewers.
            self._matches.announce(match)
        return match, repeated

    async def _claim_if_earned(self, match: Match, unpaid: Moved, now_ms: int) -> int:
        """The streak day to pay the move for, or 0."""
        created, prize, seat = match.created, match.game.prize, match.seats[unpaid.seat]
        after = evolve(match, unpaid, now_ms).seats[unpaid.seat]
        if not (created.date and prize and prize.earned(seat.position, after.position)):
            return 0
        return await self._prizes.claim(
            seat.player_id, created.game, created.level, created.date, match.id
        )
