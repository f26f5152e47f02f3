"""What each command does to a match. The time arrives with the command.

Each decision adds events to a `Draft` or raises `Refusal`. One that adds none has been made
before. The repository runs `pass_time` first, so the others need not look at deadlines.
"""

from collections.abc import Iterable

import msgspec
from msgspec import Struct

from wordrace_shared.contracts import events as ev
from wordrace_shared.contracts.commands import Actor
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.wire.matches import CancelReason

from ..aggregate import Draft
from . import due_times
from .earnings import counts_as_it_goes, earnings
from .results import verdict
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
        _end_if_done(draft, due_ms, out_of_time=due_ms == match.deadline_ms)
    pass_time(draft)


def create(
    draft: MatchDraft, created: ev.Created, actors: Iterable[Actor], skill: ev.Skill | None = None
) -> None:
    draft.add(created)
    for actor in actors:
        join(draft, actor, skill)


def join(draft: MatchDraft, actor: Actor, skill: ev.Skill | None = None) -> None:
    """Only quick match gives a skill, and only with one can a rated seat be taken."""
    match = draft.state
    created = match.created
    if match.seat_of(actor.id) is not None:
        return
    if match.over:
        raise _match_over()
    if not match.seats_open:
        raise Refusal(409, "match_full", "No seat is left in this match, but you can watch.")
    if (created.rated and skill is None) or (created.invited and actor.id not in created.invited):
        raise Refusal(403, "not_invited", "This seat is kept for someone else, but you can watch.")
    draft.add(ev.Joined(len(match.seats), actor.id, actor.bot, skill))
    if created.pace == "live" and not draft.state.seats_open:
        _schedule(draft)


def start(draft: MatchDraft, player_id: str) -> None:
    match = _as_creator(draft, player_id)
    if match.over:
        raise _match_over()
    if match.status != "waiting":
        return
    if len(match.seats) < 2:
        raise Refusal(409, "too_few_players", "Wait for one more player before you start.")
    _schedule(draft)


def withdraw(draft: MatchDraft, player_id: str, reason: CancelReason = "withdrawn") -> None:
    match = _as_creator(draft, player_id)
    if match.status == "cancelled":
        return
    unanswered = match.seats_open and len(match.seats) == 1
    if match.status != "waiting" and not unanswered:
        raise Refusal(409, "match_started", "This match has begun. You can resign instead.")
    draft.add(ev.Cancelled(reason))


def void(draft: MatchDraft) -> None:
    if draft.state.cancel_reason != "voided":
        draft.add(ev.Cancelled("voided"))


def continue_in(draft: MatchDraft, next_match_id: str) -> None:
    if draft.state.next_match_id is None:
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
        raise _match_over()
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
        _end_if_done(draft, draft.now_ms)
        pass_time(draft)  # A game from the Archive has no secret left to keep.


def _end_if_done(draft: MatchDraft, at_ms: int, *, out_of_time: bool = False) -> None:
    match = draft.state
    if not out_of_time and (match.seats_open or not all(seat.finished for seat in match.seats)):
        return
    ending = verdict(match)
    if isinstance(ending, ev.Finished) and not (counts_as_it_goes(match) or match.in_round):
        for number in range(len(match.seats)):
            draft.add(*earnings(match, number, at_ms))
    draft.add(ending)


def _schedule(draft: MatchDraft) -> None:
    starts_at_ms = draft.now_ms + due_times.COUNTDOWN_MS
    clock_s = draft.state.created.clock_s or due_times.STANDARD_CLOCK_S
    draft.add(ev.Scheduled(starts_at_ms, starts_at_ms + clock_s * 1000))


def _as_creator(draft: MatchDraft, player_id: str) -> Match:
    if draft.state.seat_of(player_id) != 0:
        raise Refusal(403, "not_creator", "Only the player who made this match can do that.")
    return draft.state


def _match_over() -> Refusal:
    return Refusal(409, "match_over", "This match is over. Start a new one.")
