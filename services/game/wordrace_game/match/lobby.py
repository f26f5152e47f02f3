"""The decisions about a match's seats: who sits, who goes, and when the race starts."""

from collections.abc import Iterable, Sequence

from wordrace_shared.contracts import events as ev
from wordrace_shared.contracts.commands import Actor
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.games import HOUSE_BOTS
from wordrace_shared.contracts.lobby_events import Departed, Departure, HostSet, SeatsSet
from wordrace_shared.wire.matches import CancelReason

from . import due_times
from .decide import MatchDraft, end_if_done, match_over, seat_of
from .state import Match

# Each coming and going is kept for good, so a lobby that has seen this many takes no newcomer.
MAX_DEPARTURES = 100


def create(
    draft: MatchDraft,
    opening: Sequence[ev.Event],
    actors: Iterable[Actor],
    skill: ev.Skill | None = None,
) -> None:
    draft.add(*opening)
    for actor in actors:
        join(draft, actor, skill)


def join(draft: MatchDraft, actor: Actor, skill: ev.Skill | None = None) -> None:
    """Only quick match gives a skill, and only with one can a rated seat be taken."""
    match = draft.state
    seating = match.seating
    if match.seat_of(actor.id) is not None:
        return
    if match.over:
        raise match_over()
    if actor.id in seating.gone("removed"):
        raise Refusal(403, "removed", "The host has removed you from this race, but you can watch.")
    kept = actor.id in seating.kept
    if not match.seats_open or (not kept and len(seating.departures) >= MAX_DEPARTURES):
        raise Refusal(409, "match_full", "No seat is left in this match, but you can watch.")
    if not (skill if match.created.rated else kept or match.free_seats):
        raise Refusal(403, "not_invited", "This seat is kept for someone else, but you can watch.")
    draft.add(ev.Joined(len(match.seats), actor.id, actor.bot, skill))
    _go_on(draft)


def start(draft: MatchDraft, player_id: str) -> None:
    match = draft.state
    seating = match.seating
    if not seating.manual:
        _as_host(match, player_id, or_offerer=True)
    elif match.seat_of(player_id) is None or not (player_id == seating.host or seating.host_away):
        raise _not_host()
    if match.over:
        raise match_over()
    if match.status != "waiting":
        return
    if len(match.seats) < 2:
        raise Refusal(409, "too_few_players", "Wait for one more player before you start.")
    _schedule(draft)


def withdraw(draft: MatchDraft, player_id: str, reason: CancelReason = "withdrawn") -> None:
    match = draft.state
    _as_host(match, player_id, or_offerer=not match.seating.manual)
    if match.status == "cancelled":
        return
    unanswered = match.seats_open and len(match.seats) == 1
    if match.status != "waiting" and not unanswered:
        raise _match_started()
    draft.add(ev.Cancelled(reason))


def decline(draft: MatchDraft, player_id: str) -> None:
    """An invitation that has lapsed needs no answer, and giving one is no error."""
    match = draft.state
    if match.seat_of(player_id) is not None:
        raise Refusal(409, "already_seated", "You have taken your seat. Leave or resign instead.")
    if player_id not in match.seating.kept and not match.seating.has_departed(player_id):
        raise Refusal(403, "not_invited", "No seat is kept for you in this match.")
    if match.seats_open and player_id in match.seating.kept:
        _depart(draft, player_id, "declined")


def leave(draft: MatchDraft, player_id: str) -> None:
    match = draft.state
    if match.seat_of(player_id) is None and match.seating.has_departed(player_id):
        return
    seat_of(match, player_id)
    if match.status == "finished":
        raise match_over()
    if match.status == "waiting":
        _depart(draft, player_id, "left")
    elif not match.over:
        raise _match_started()


def remove(draft: MatchDraft, player_id: str, guest_id: str) -> None:
    """From a seat in a lobby, or from a kept seat in any challenge."""
    match = draft.state
    _as_host(match, player_id)
    if guest_id == player_id:
        raise Refusal(400, "bad_request", "To go yourself, leave the race or call it off.")
    seated = match.seat_of(guest_id) is not None
    if not (seated or (match.seats_open and guest_id in match.seating.kept)):
        return
    if match.over:
        raise match_over()
    if seated and match.status != "waiting":
        raise Refusal(409, "match_started", "That player's race has begun, so they keep the seat.")
    _depart(draft, guest_id, "removed")


def set_seats(draft: MatchDraft, player_id: str, capacity: int) -> None:
    match = draft.state
    _as_host(match, player_id)
    if capacity == match.seating.capacity:
        return
    if match.status != "waiting" or match.created.rated:
        raise Refusal(409, "no_lobby", "Seats can be changed only in a lobby that is waiting.")
    if capacity < (spoken_for := len(match.seats) + len(match.seating.kept)):
        raise Refusal(400, "bad_seats", f"{spoken_for} seats are taken or kept. Remove one first.")
    draft.add(SeatsSet(capacity))
    _go_on(draft)


def close_seats(draft: MatchDraft, player_id: str) -> None:
    match = draft.state
    _as_host(match, player_id)
    if match.created.pace == "live":
        raise Refusal(409, "not_anytime", "A live race has no seats to close. Start it instead.")
    if not match.seats_open:
        return
    if len(match.seats) < 2:
        raise Refusal(409, "too_few_players", "Nobody has answered yet. Wait, or call it off.")
    _close(draft)


def note_host(draft: MatchDraft, host: str, *, away: bool) -> None:
    match = draft.state
    if waits_for_host(match) and (match.seating.host, match.seating.host_away) == (host, not away):
        draft.add(HostSet(host, away))


def waits_for_host(match: Match) -> bool:
    return match.status == "waiting" and match.seating.manual


def counted_on(match: Match) -> list[str]:
    """The players whom a newcomer is promised. Seat 0 is the host, or offered this rematch."""
    seats = match.seats if match.status == "waiting" and match.seating.terms else match.seats[:1]
    kept = match.seating.kept if match.seating.terms else ()
    everyone = (match.seating.host, *(seat.player_id for seat in seats), *kept)
    return [each for each in dict.fromkeys(everyone) if each not in HOUSE_BOTS]


def lose_player(draft: MatchDraft, player_id: str) -> None:
    """The player is banned or erased, so nobody may wait for them or be invited to race them."""
    match = draft.state
    if player_id not in counted_on(match) or not is_inviting(match):
        return
    has_begun = match.status != "waiting" and match.seat_of(player_id) is not None
    if has_begun and len(match.seats) > 1:
        _close(draft)
    elif match.seating.terms and not has_begun:
        _depart(draft, player_id, "left")
    else:
        draft.add(ev.Cancelled("withdrawn"))


def is_inviting(match: Match) -> bool:
    return (match.status == "waiting" or match.seats_open) and not match.created.rated


def _depart(draft: MatchDraft, player_id: str, how: Departure) -> None:
    match = draft.state
    seating = match.seating
    others = [seat.player_id for seat in match.seats if seat.player_id != player_id]
    people = [each for each in others if each not in HOUSE_BOTS]
    if not people:
        draft.add(ev.Cancelled("withdrawn"))
        return
    invited = seating.terms.invited if seating.terms else match.created.invited
    was_kept = player_id in invited and not seating.has_departed(player_id)
    draft.add(Departed(player_id, "declined" if was_kept and how == "left" else how))
    if player_id == seating.host:
        draft.add(HostSet(people[0]))
    last_rival = was_kept and seating.capacity == 2
    # A seat that was meant for one player must not fall open to anyone with the link. A capacity
    # of 1 is how viewers know that a guest ended the race, and not its host.
    if was_kept and not (last_rival and how == "removed"):
        draft.add(SeatsSet(seating.capacity - 1))
    if last_rival:
        draft.add(ev.Cancelled("withdrawn"))
    else:
        _go_on(draft)


def _close(draft: MatchDraft) -> None:
    draft.add(SeatsSet(len(draft.state.seats)))
    _go_on(draft)


def _go_on(draft: MatchDraft) -> None:
    """Do what follows from there being no seat left to take."""
    match = draft.state
    if match.seats_open:
        return
    if match.created.pace != "live":
        end_if_done(draft, draft.now_ms)
    elif not match.seating.manual:
        _schedule(draft)


def _schedule(draft: MatchDraft) -> None:
    starts_at_ms = draft.now_ms + due_times.COUNTDOWN_MS
    clock_s = draft.state.created.clock_s or due_times.STANDARD_CLOCK_S
    draft.add(ev.Scheduled(starts_at_ms, starts_at_ms + clock_s * 1000))


def _as_host(match: Match, player_id: str, *, or_offerer: bool = False) -> None:
    """Whoever offers a rematch has seat 0, and stands in for a host who has yet to sit down."""
    number, hosts_seat = match.seat_of(player_id), match.seat_of(match.seating.host)
    if number is None or not (
        number == hosts_seat or (number == 0 and (or_offerer or hosts_seat is None))
    ):
        raise _not_host()


def _not_host() -> Refusal:
    return Refusal(403, "not_creator", "Only this match's host can do that.")


def _match_started() -> Refusal:
    return Refusal(409, "match_started", "This match has begun. You can resign instead.")
