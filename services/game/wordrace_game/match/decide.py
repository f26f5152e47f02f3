"""What time and moves do to a match. `lobby.py` has the decisions about its seats.

Each decision adds events to a `Draft` or raises `Refusal`. One that adds none has been made
before. The repository runs `pass_time` first, so the others need not look at deadlines.
"""

import msgspec
from msgspec import Struct

from wordrace_shared.contracts import events as ev
from wordrace_shared.contracts.errors import Refusal

from ..aggregate import Draft
from . import due_times
from .earnings import counts_as_it_goes, earnings
from .results import cannot_count, verdict
from .state import Match

MatchDraft = Draft[Match, ev.Event]


def pass_time(draft: MatchDraft) -> None:
    due_ms = due_times.due_ms(draft.latest) if draft.latest else None
    if due_ms is None or draft.now_ms < due_ms:
        return
    match = draft.state
    if match.status == "waiting":
        draft.add(ev.Cancelled("expired"))
    elif match.status == "countdown":
        draft.add(ev.Started())
    elif due_ms != due_times.deadline_ms(match):
        draft.add(ev.Revealed())
    else:
        for number, seat in enumerate(match.seats):
            if due_times.seat_deadline_ms(match, seat) == due_ms:
                draft.add(ev.TimedOut(number))
        end_if_done(draft, due_ms, out_of_time=due_ms == match.deadline_ms)
    pass_time(draft)


def void(draft: MatchDraft) -> None:
    if draft.state.cancel_reason != "voided":
        draft.add(ev.Cancelled("voided"))


def continue_in(draft: MatchDraft, next_match_id: str, instead_of: str | None = None) -> None:
    if draft.state.next_match_id == instead_of != next_match_id:
        draft.add(ev.Continued(next_match_id))


def seat_of(match: Match, player_id: str) -> int:
    number = match.seat_of(player_id)
    if number is None:
        raise Refusal(403, "not_seated", "You have no seat in this match, but you can watch.")
    return number


def seat_to_move(match: Match, player_id: str, move: ev.StoredMove) -> int | None:
    """The seat that may try this move, or None if the move is already stored."""
    number = seat_of(match, player_id)
    moves = match.seats[number].moves
    if 0 <= move["n"] < len(moves) and moves[move["n"]].move == match.game.read_move(move):
        return None
    if match.over:
        raise match_over()
    check_started(match, number)
    return number


def check_started(match: Match, number: int) -> None:
    if not match.seats[number].started:
        raise Refusal(409, "not_started", "The race hasn't started. Wait for the countdown.")


def preview(match: Match, player_id: str, selection: object) -> Struct:
    number, ability = seat_of(match, player_id), match.game.preview
    check_started(match, number)
    no_such_preview = Refusal(400, "wrong_game", f"{match.info.title} has no such preview.")
    if ability is None:
        raise no_such_preview
    try:
        selection = msgspec.convert(selection, ability.selection_type)
    except msgspec.ValidationError:
        raise no_such_preview from None
    return ability.answer(match.seats[number].position, selection)


def make_move(draft: MatchDraft, moved: ev.Moved) -> None:
    draft.add(moved)
    match = draft.state
    if counts_as_it_goes(match):
        draft.add(*earnings(match, moved.seat, draft.now_ms))
    if match.seats[moved.seat].finished:
        end_if_done(draft, draft.now_ms)
        pass_time(draft)  # A game from the Archive has no secret left to keep.


def end_if_done(draft: MatchDraft, at_ms: int, *, out_of_time: bool = False) -> None:
    match = draft.state
    under_way = match.seats_open or not all(seat.finished for seat in match.seats)
    if under_way and not (out_of_time or cannot_count(match)):
        return
    ending = verdict(match)
    if isinstance(ending, ev.Finished) and not (counts_as_it_goes(match) or match.in_round):
        for number in range(len(match.seats)):
            draft.add(*earnings(match, number, at_ms))
    draft.add(ending)


def match_over() -> Refusal:
    return Refusal(409, "match_over", "This match is over. Start a new one.")
