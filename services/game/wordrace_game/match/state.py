"""A match is the fold of its events over its seed."""

import hashlib
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from wordrace_shared.contracts import events as ev
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.games import GAMES, GameInfo
from wordrace_shared.contracts.lobby_events import Arranged, Departed, HostSet, SeatsSet
from wordrace_shared.contracts.review_events import MetBefore, Review, Reviewed, Screened
from wordrace_shared.contracts.tournament_events import ClockCut, RoundClosed, RoundEntered
from wordrace_shared.wire.matches import CancelReason, Status

from ..rules.game import Game, Terms
from ..rules.moves import Move, Resign
from ..rules.rulebook import MatchRules, Rulebook
from .seating import Seating


class PlayedMove(Struct, frozen=True, gc=False):
    seat: int
    move: Move
    advice: int | None
    streak_day: int
    at_ms: int
    # The seat's score after the move.
    score: int | None


class Seat(Struct, frozen=True, gc=False):
    player_id: str
    bot: bool
    skill: ev.Skill | None
    position: Any
    history: tuple[Any, ...]
    moves: tuple[PlayedMove, ...] = ()
    starts_at_ms: int | None = None
    deadline_ms: int | None = None
    started: bool = False
    finished: bool = False
    # 1 for the first seat to resign, 2 for the second, and 0 if this one hasn't.
    resign_order: int = 0
    # It has a score for the leaderboards, which its review may keep off them.
    ranked: bool = False
    review: Review | None = None
    reviewed_at_ms: int = 0

    @property
    def resigned(self) -> bool:
        return self.resign_order > 0


class Match(Struct, frozen=True, gc=False):
    """`version` is the number of entries folded. Its game sees it as `MatchFacts`."""

    id: str
    created: ev.Created
    created_at_ms: int
    game: Game[Any, Any]
    rules: MatchRules
    terms: Terms
    opening: Any
    in_step: bool
    status: Status
    seating: Seating
    version: int = 0
    seats: tuple[Seat, ...] = ()
    starts_at_ms: int | None = None
    deadline_ms: int | None = None
    seats_open: bool = True
    seed_out: bool = False
    outcome: ev.Finished | None = None
    cancel_reason: CancelReason | None = None
    next_match_id: str | None = None
    round: RoundEntered | None = None
    screened: bool = False
    met: MetBefore = MetBefore()

    @property
    def in_round(self) -> bool:
        return self.round is not None

    @property
    def over(self) -> bool:
        return self.status in ("finished", "cancelled")

    @property
    def info(self) -> GameInfo:
        return GAMES[self.created.game]

    @property
    def free_seats(self) -> int:
        """Those that anyone may take."""
        if not self.seats_open or self.created.rated:
            return 0
        return self.seating.capacity - len(self.seats) - len(self.seating.kept)

    def seat_of(self, player_id: str | None) -> int | None:
        for number, seat in enumerate(self.seats):
            if seat.player_id == player_id:
                return number
        return None


def commitment_to(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def begin(match_id: str, created: ev.Created, at_ms: int, rulebook: Rulebook) -> Match:
    if rulebook.words_hash != created.words_hash:
        raise ev.DamagedEntry(f"the word lists are not those of rules version {created.rules}")
    game = rulebook.games[created.game]
    terms = Terms(created.mode, created.level, created.seed, created.setup, created.prize_paid)
    live = created.pace == "live"
    return Match(
        id=match_id,
        created=created,
        created_at_ms=at_ms,
        game=game,
        rules=rulebook.match_rules,
        terms=terms,
        opening=game.start(terms),
        in_step=created.mode == "challenge" and (created.rated or not live),
        status="waiting" if live else "playing",
        seating=Seating(created.capacity, created.invited),
        starts_at_ms=None if live else at_ms,
        deadline_ms=None if live else created.ends_by_ms,
    )


def evolve(match: Match, event: ev.Event, at_ms: int) -> Match:
    """The next state. A move that the rules don't allow raises `Refusal`."""
    if type(event) is ev.Moved:
        return _with_seat(match, event.seat, _after_move(match, event, at_ms))
    match event:
        case ev.Scored():
            return match
        case ev.Ranked(seat=number):
            return _with_seat(match, number, replace(match.seats[number], ranked=True))
        case Reviewed(number, review):
            seat = replace(match.seats[number], review=review, reviewed_at_ms=at_ms)
            return _with_seat(match, number, seat)
        case Screened():
            return replace(match, screened=True)
        case MetBefore():
            return replace(match, met=event)
        case ev.Joined():
            seating = match.seating.without_kept(event.player_id)
            seating = replace(seating, host=seating.host or event.player_id)
            return _seated(match, (*match.seats, _new_seat(match, event, at_ms)), seating)
        case ev.Scheduled(starts_at_ms=start, deadline_ms=deadline):
            match = _with_all_seats(match, starts_at_ms=start, deadline_ms=deadline)
            return replace(
                match,
                status="countdown",
                seats_open=False,
                starts_at_ms=start,
                deadline_ms=deadline,
            )
        case ev.Started():
            return replace(_with_all_seats(match, started=True), status="playing")
        case ev.TimedOut(seat=number):
            return _with_seat(match, number, replace(match.seats[number], finished=True))
        case ev.Finished():
            return replace(_closed(match), status="finished", outcome=event)
        case ev.Cancelled(reason=reason):
            return replace(_closed(match), status="cancelled", outcome=None, cancel_reason=reason)
        case ev.Revealed() | RoundClosed():
            return replace(match, seed_out=True)
        case ev.Continued():
            return replace(match, next_match_id=event.next_match_id)
        case RoundEntered() if not match.seats:
            return replace(match, round=event, in_step=True)
        case Arranged() if not match.seats:
            seating = Seating(match.created.capacity, event.invited, event.host, terms=event)
            return replace(match, seating=seating, in_step=match.in_step or event.fair)
        case Departed() | SeatsSet() | HostSet() if match.status == "waiting" or match.seats_open:
            return _rearranged(match, event)
        case ClockCut(deadline_ms=deadline):
            return replace(_with_all_seats(match, deadline_ms=deadline), deadline_ms=deadline)
    raise ev.DamagedEntry(f"{type(event).__name__} does not belong here")


def _rearranged(match: Match, event: Departed | SeatsSet | HostSet) -> Match:
    seats, seating = match.seats, match.seating
    match event:
        case Departed(player_id):
            seats = tuple(seat for seat in seats if seat.player_id != player_id)
            if not seats or (len(seats) < len(match.seats) and match.status != "waiting"):
                raise ev.DamagedEntry("a seat that can't be given up was")
            departures = (*seating.departures, event)
            seating = replace(seating.without_kept(player_id), departures=departures)
        case SeatsSet(capacity):
            if capacity < len(seats):
                raise ev.DamagedEntry("a seat that is taken was closed")
            kept = seating.kept[: capacity - len(seats)]
            seating = replace(seating, capacity=capacity, kept=kept)
        case HostSet(player_id, away):
            seating = replace(seating, host=player_id, host_away=away)
    return _seated(match, seats, seating)


def _seated(match: Match, seats: tuple[Seat, ...], seating: Seating) -> Match:
    return replace(match, seats=seats, seating=seating, seats_open=len(seats) < seating.capacity)


def check_turn(seat: Seat, move: ev.StoredMove) -> None:
    if seat.finished:
        raise Refusal(409, "seat_finished", "Your game is over, so no more moves count.")
    if move["n"] != len(seat.moves):
        detail = f"Your next move is number {len(seat.moves)}. Look at the board, and move again."
        raise Refusal(409, "wrong_move_number", detail)


def _after_move(match: Match, event: ev.Moved, at_ms: int) -> Seat:
    seat, game = match.seats[event.seat], match.game
    check_turn(seat, event.move)
    move = game.require_move(event.move)
    resigned = isinstance(move, Resign)
    position = position_after(game, seat.position, move, event.advice, event.streak_day)
    played = PlayedMove(event.seat, move, event.advice, event.streak_day, at_ms, position.score)
    return replace(
        seat,
        position=position,
        history=(*seat.history, position) if match.in_step else (),
        moves=(*seat.moves, played),
        finished=resigned or position.finished,
        resign_order=1 + sum(each.resigned for each in match.seats) if resigned else 0,
    )


def position_after(
    game: Game[Any, Any], position: Any, move: Move, advice: int | None, streak_day: int
) -> Any:
    if isinstance(move, Resign):
        return position
    if advice is not None and game.advice:
        return game.advice.apply(position, move, advice)
    if streak_day and game.prize:
        return game.prize.apply(position, move, streak_day)
    return game.apply(position, move)


def _new_seat(match: Match, event: ev.Joined, at_ms: int) -> Seat:
    history = (match.opening,) if match.in_step else ()
    seat = Seat(event.player_id, event.bot, event.skill, match.opening, history)
    if match.created.pace == "live":
        return seat
    deadline_ms = match.deadline_ms
    if match.created.clock_s is not None and deadline_ms is not None:
        deadline_ms = min(deadline_ms, at_ms + match.created.clock_s * 1000)
    return replace(seat, started=True, starts_at_ms=at_ms, deadline_ms=deadline_ms)


def _closed(match: Match) -> Match:
    seed_out = match.seed_out or not (match.created.mode == "daily" or match.in_round)
    return replace(_with_all_seats(match, finished=True), seats_open=False, seed_out=seed_out)


def _with_seat(match: Match, number: int, seat: Seat) -> Match:
    return replace(match, seats=(*match.seats[:number], seat, *match.seats[number + 1 :]))


def _with_all_seats(match: Match, **changes: object) -> Match:
    return replace(match, seats=tuple(replace(seat, **changes) for seat in match.seats))
