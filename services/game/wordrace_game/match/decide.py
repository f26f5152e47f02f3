"""What each command does to a match. The time arrives with the command.

Each decision adds events to a `Draft` or raises `Refusal`. One that adds none has been made
before. The caller runs `pass_time` first, so the others need not look at deadlines.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from wordrace_shared.contracts import events as ev
from wordrace_shared.contracts.commands import Actor
from wordrace_shared.contracts.errors import Refusal, unknown_match
from wordrace_shared.wire.matches import CancelReason
from wordrace_shared.wire.moves import Move

from . import due_times
from .results import counts_as_it_goes, earnings, verdict
from .state import Match, begin, evolve


class Draft:
    """The events of one entry, and the match as they leave it."""

    __slots__ = ("before", "events", "latest", "match_id", "now_ms")

    def __init__(self, match_id: str, before: Match | None, now_ms: int) -> None:
        self.match_id = match_id
        self.before = self.latest = before
        # Workers' clocks differ a little, and a match's time must never run backwards.
        self.now_ms = max(now_ms, before.updated_at_ms) if before else now_ms
        self.events: list[ev.Event] = []

    @property
    def match(self) -> Match:
        if self.latest is None:
            raise unknown_match()
        return self.latest

    def add(self, *events: ev.Event) -> None:
        for event in events:
            if isinstance(event, ev.Created):
                self.latest = begin(self.match_id, event, self.now_ms)
            else:
                self.latest = evolve(self.match, event, self.now_ms)
            self.events.append(event)

    def seal(self) -> tuple[ev.Entry, Match]:
        version = self.match.version + 1
        entry = ev.Entry(ev.EVENT_VERSION, version, self.now_ms, tuple(self.events))
        return entry, replace(self.match, version=version, updated_at_ms=self.now_ms)


def pass_time(draft: Draft) -> None:
    due_ms = due_times.due_ms(draft.latest) if draft.latest else None
    if due_ms is None or draft.now_ms < due_ms:
        return
    match = draft.match
    if match.status == "waiting":
        draft.add(ev.Cancelled("expired"))
    elif match.status == "countdown":
        draft.add(ev.Started())
    elif due_ms != due_times.deadline_ms(match):
        draft.add(ev.Revealed())
    else:
        for number, seat in enumerate(match.seats):
            if not seat.finished and seat.deadline_ms == due_ms:
                draft.add(ev.TimedOut(number))
        _end_if_done(draft, due_ms, out_of_time=due_ms == match.deadline_ms)
    pass_time(draft)


def create(
    draft: Draft, created: ev.Created, actors: Iterable[Actor], skill: ev.Skill | None = None
) -> None:
    draft.add(created)
    for actor in actors:
        join(draft, actor, skill)


def join(draft: Draft, actor: Actor, skill: ev.Skill | None = None) -> None:
    """Only quick match gives a skill, and only with one can a rated seat be taken."""
    match = draft.match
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
    if created.pace == "live" and not draft.match.seats_open:
        _schedule(draft)


def start(draft: Draft, player_id: str) -> None:
    match = _as_creator(draft, player_id)
    if match.over:
        raise _match_over()
    if match.status != "waiting":
        return
    if len(match.seats) < 2:
        raise Refusal(409, "too_few_players", "Wait for one more player before you start.")
    _schedule(draft)


def withdraw(draft: Draft, player_id: str, reason: CancelReason = "withdrawn") -> None:
    match = _as_creator(draft, player_id)
    if match.status == "cancelled":
        return
    unanswered = match.seats_open and len(match.seats) == 1
    if match.status != "waiting" and not unanswered:
        raise Refusal(409, "match_started", "This match has begun. You can resign instead.")
    draft.add(ev.Cancelled(reason))


def void(draft: Draft) -> None:
    if draft.match.cancel_reason != "voided":
        draft.add(ev.Cancelled("voided"))


def continue_in(draft: Draft, next_match_id: str) -> None:
    if draft.match.next_match_id is None:
        draft.add(ev.Continued(next_match_id))


def seat_of(match: Match, player_id: str) -> int:
    number = match.seat_of(player_id)
    if number is None:
        raise Refusal(403, "not_seated", "You have no seat in this match, but you can watch.")
    return number


def seat_to_move(match: Match, player_id: str, move: Move) -> int | None:
    """The seat that may try this move, or None if the move is already stored."""
    number = seat_of(match, player_id)
    moves = match.seats[number].moves
    if move.n < len(moves) and moves[move.n].event.move == move:
        return None
    if match.over:
        raise _match_over()
    check_started(match, number)
    return number


def check_started(match: Match, number: int) -> None:
    if not match.seats[number].started:
        raise Refusal(409, "not_started", "The race hasn't started. Wait for the countdown.")


def make_move(draft: Draft, moved: ev.Moved) -> None:
    draft.add(moved)
    match = draft.match
    if counts_as_it_goes(match):
        draft.add(*earnings(match, moved.seat, draft.now_ms))
    if match.seats[moved.seat].finished:
        _end_if_done(draft, draft.now_ms)
        pass_time(draft)  # A game from the Archive has no secret left to keep.


def _end_if_done(draft: Draft, at_ms: int, *, out_of_time: bool = False) -> None:
    match = draft.match
    if not out_of_time and (match.seats_open or not all(seat.finished for seat in match.seats)):
        return
    ending = verdict(match)
    if isinstance(ending, ev.Finished) and not counts_as_it_goes(match):
        for number in range(len(match.seats)):
            draft.add(*earnings(match, number, at_ms))
    draft.add(ending)


def _schedule(draft: Draft) -> None:
    starts_at_ms = draft.now_ms + due_times.COUNTDOWN_MS
    clock_s = draft.match.created.clock_s or due_times.STANDARD_CLOCK_S
    draft.add(ev.Scheduled(starts_at_ms, starts_at_ms + clock_s * 1000))


def _as_creator(draft: Draft, player_id: str) -> Match:
    if draft.match.seat_of(player_id) != 0:
        raise Refusal(403, "not_creator", "Only the player who made this match can do that.")
    return draft.match


def _match_over() -> Refusal:
    return Refusal(409, "match_over", "This match is over. Start a new one.")
