"""Makes a move, with the two things that a pure decision can't supply: advice and a prize."""

from collections.abc import Awaitable

from wordrace_shared.contracts.events import Moved, StoredMove
from wordrace_shared.runtime.callbacks import Cancellable, Done, called_back

from ..daily.prizes import Prizes
from ..match import decide
from ..match.decide import MatchDraft
from ..match.state import Match, check_turn
from ..rules.work import Work
from ..share import Share
from .match_store import MatchStore

# The one move whose answer may take a search.
HINT = "hint"
ADVICE_COST_MS = 4

# The match once the move is stored, and whether it had been stored before.
Made = tuple[Match, bool]


class _NeedsAdvice(Exception):
    """Lets go of the match, so that a rival's moves don't wait for the search."""

    def __init__(self, search: Work[int | None]) -> None:
        self.search = search


class Moves:
    def __init__(self, matches: MatchStore, prizes: Prizes, share: Share) -> None:
        self.matches, self.prizes = matches, prizes
        self._share = share

    def start(
        self, match_id: str, player_id: str, move: StoredMove, receipt: str, done: Done[Made]
    ) -> Cancellable:
        """With no task or future, for any move but a hint."""
        return _Move(self, player_id, move, receipt).submit(match_id, done)

    async def make(
        self, match_id: str, player_id: str, move: StoredMove, receipt: str = ""
    ) -> Made:
        making = _Move(self, player_id, move, receipt)
        try:
            return await called_back(lambda done: making.submit(match_id, done))
        except _NeedsAdvice as need:
            making.advice = await self._share.run(need.search, "hints", ADVICE_COST_MS)
            making.advised = True
            return await called_back(lambda done: making.submit(match_id, done))


class _Move:
    __slots__ = ("advice", "advised", "done", "move", "moves", "player_id", "receipt", "repeated")

    done: Done[Made]

    def __init__(self, moves: Moves, player_id: str, move: StoredMove, receipt: str) -> None:
        self.moves, self.player_id, self.move, self.receipt = moves, player_id, move, receipt
        self.advice: int | None = None
        self.repeated = self.advised = False

    def submit(self, match_id: str, done: Done[Made]) -> Cancellable:
        self.done = done
        return self.moves.matches.submit(match_id, self._decide, self._ended)

    def _decide(self, draft: MatchDraft) -> Awaitable[None] | None:
        match, move = draft.state, self.move
        number = decide.seat_to_move(match, self.player_id, move)
        self.repeated = number is None
        if number is None:
            return None
        game, seat = match.game, match.seats[number]
        if game.advice and move.get("type") == HINT and not self.advised:
            # The number pins the position, so the answer still holds when it comes.
            check_turn(seat, move)
            raise _NeedsAdvice(game.advice.find(seat.position, game.require_move(move)))
        draft.receipt = self.receipt
        decide.make_move(draft, Moved(number, move, self.advice))
        prize = game.prize if self.advice is None and match.created.date else None
        if prize and prize.earned(seat.position, draft.state.seats[number].position):
            return self._pay(draft, match, number)
        return None

    async def _pay(self, draft: MatchDraft, match: Match, number: int) -> None:
        """Only the move that earns the day's prize is made twice: to see that, and to be paid."""
        created = match.created
        assert created.date is not None
        streak_day = await self.moves.prizes.claim(
            self.player_id, created.game, created.level, created.date, match.id
        )
        draft.start_again()
        decide.make_move(draft, Moved(number, self.move, streak_day=streak_day))

    def _ended(self, outcome: Match | Exception | None) -> None:
        if not isinstance(outcome, Match):
            self.done(outcome or self.moves.matches.aggregate.unknown())
            return
        if self.repeated:
            # Whoever stored it may have died before telling the viewers.
            self.moves.matches.announce(outcome)
        self.done((outcome, self.repeated))
