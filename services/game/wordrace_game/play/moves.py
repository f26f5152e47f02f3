"""Makes a move, with the two things that a pure decision can't supply: advice and a prize."""

from wordrace_shared.contracts.events import Moved, StoredMove

from ..daily.prizes import Prizes
from ..match import decide
from ..match.decide import MatchDraft
from ..match.state import Match, check_turn, evolve
from ..rules.work import Work
from ..share import Share
from .match_store import MatchStore

# The one move whose answer may take a search.
HINT = "hint"
ADVICE_COST_MS = 4


class _NeedsAdvice(Exception):
    """Lets go of the match, so that a rival's moves don't wait for the search."""

    def __init__(self, search: Work[int | None]) -> None:
        self.search = search


class Moves:
    def __init__(self, matches: MatchStore, prizes: Prizes, share: Share) -> None:
        self._matches = matches
        self._prizes = prizes
        self._share = share

    async def make(
        self, match_id: str, player_id: str, move: StoredMove, receipt: str = ""
    ) -> tuple[Match, bool]:
        """The match once the move is stored, and whether it had been stored before."""
        repeated = advised = False
        advice: int | None = None

        async def decision(draft: MatchDraft) -> None:
            nonlocal repeated
            match = draft.state
            number = decide.seat_to_move(match, player_id, move)
            repeated = number is None
            if number is None:
                return
            game, seat, streak_day = match.game, match.seats[number], 0
            if game.advice and move.get("type") == HINT and not advised:
                # The number pins the position, so the answer still holds when it comes.
                check_turn(seat, move)
                raise _NeedsAdvice(game.advice.find(seat.position, game.require_move(move)))
            if advice is None and game.prize and match.created.date:
                streak_day = await self._claim_if_earned(match, Moved(number, move), draft.now_ms)
            draft.receipt = receipt
            decide.make_move(draft, Moved(number, move, advice, streak_day))

        try:
            match = await self._matches.change(match_id, decision)
        except _NeedsAdvice as need:
            advice, advised = await self._share.run(need.search, "hints", ADVICE_COST_MS), True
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
