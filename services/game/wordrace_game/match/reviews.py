"""The decisions that hold a score, and a moderator's word on it."""

from wordrace_shared.contracts.commands import SetReview
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.review_events import Reviewed

from .decide import MatchDraft


def settle(draft: MatchDraft, number: int, moves_judged: int, *, hold: bool) -> None:
    """A verdict on fewer moves than the seat has by now decides nothing."""
    seat = draft.state.seats[number]
    if seat.review == "checking" and len(seat.moves) == moves_judged:
        draft.add(Reviewed(number, "held" if hold else None))


def set_review(draft: MatchDraft, command: SetReview) -> None:
    match = draft.state
    number = match.seat_of(command.player_id)
    if number is None or not match.seats[number].ranked or match.cancel_reason:
        detail = "That player has no score for the leaderboards in this match."
        raise Refusal(409, "not_ranked", detail)
    review = match.seats[number].review
    if review == command.review:
        return
    if review != command.was:
        raise Refusal(409, "changed_since", "That score's review has changed. Look at it again.")
    draft.add(Reviewed(number, command.review))
