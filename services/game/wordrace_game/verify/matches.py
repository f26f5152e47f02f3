"""Checks one match's record, move by move."""

import re
from typing import Annotated, Any

import msgspec
from msgspec import UNSET, Meta, Struct
from msgspec.structs import replace

from wordrace_shared.contracts import events as ev
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.games import GAMES, check_game
from wordrace_shared.contracts.ratings import NEW_SKILL
from wordrace_shared.contracts.tournament_events import RoundEntered
from wordrace_shared.wire.matches import MAX_SEATS
from wordrace_shared.wire.records import (
    RECORD_FORMAT,
    TOURNAMENT_RECORD_FORMAT,
    Record,
    RecordSeat,
)

from ..match.results import verdict
from ..match.state import Match, begin, commitment_to, evolve
from ..rulebooks import RULEBOOKS
from ..rules.game import Terms
from ..rules.work import finish
from .complaints import Disproved, expect, quoted


class _Noted(Struct):
    at_ms: Annotated[int, Meta(ge=0, le=2**53)]
    score: int | None
    advice: int | None = None
    streak_day: Annotated[int, Meta(ge=0, le=1_000_000)] = 0


def check(record: Record) -> None:
    _check_format(record)
    match = _opening(record)
    for number, seat in enumerate(record.seats):
        for n, noted in enumerate(seat.moves):
            try:
                match = _check_move(match, number, n, noted)
            except (Disproved, Refusal, ValueError, msgspec.ValidationError) as error:
                raise Disproved(f"Seat {number}, move {n} doesn't hold. {error}") from None
        _check_seat(match, number, seat, record)
    _check_result(_in_resign_order(match, record), record)


def summary(record: Record) -> str:
    scores = ", ".join("none" if seat.score is None else str(seat.score) for seat in record.seats)
    ending = f" Winning seats: {record.winners}." if record.winners else ""
    if record.cancel_reason:
        ending = f" It was cancelled ({record.cancel_reason})."
    return (
        f"The record holds: {GAMES[record.game].title} {record.mode}, {record.level}, "
        f"{sum(len(seat.moves) for seat in record.seats)} moves. Scores: {scores}.{ending}\n"
        f"Commitment: {record.commitment}"
    )


def check_offered(game: str, mode: str, level: str) -> None:
    try:
        check_game(game, mode, level)
    except Refusal as refusal:
        raise Disproved(f"The record's game, mode or level is unknown. {refusal}") from None


def check_seed(seed: str, commitment: str) -> None:
    if not re.fullmatch("[0-9a-f]{64}", seed):
        raise Disproved("The seed is not 64 lower-case hex digits.")
    if commitment_to(seed) != commitment:
        raise Disproved("The seed doesn't agree with the commitment.")


def _check_format(record: Record) -> None:
    is_round = record.tournament_id is not UNSET
    if record.format != (TOURNAMENT_RECORD_FORMAT if is_round else RECORD_FORMAT):
        raise Disproved("The record's format doesn't agree with whether it names a tournament.")
    if not is_round:
        return
    terms = (record.mode, record.pace, record.rated, record.prize_paid, len(record.seats))
    if terms != ("challenge", "live", False, False, 1) or record.clock_s is None:
        raise Disproved("A round is an unrated live challenge, with a clock and one seat.")
    if record.cancel_reason not in (None, "too_few_moves", "voided"):
        raise Disproved(f"A round can't be cancelled as {record.cancel_reason}.")


def _opening(record: Record) -> Match:
    """The match with every seat started at time 0."""
    if record.rules not in RULEBOOKS:
        raise Disproved(f"The record uses rules version {record.rules}. Upgrade to check it.")
    rulebook = RULEBOOKS[record.rules]()
    if record.words_hash != rulebook.words_hash:
        raise Disproved(f"The word lists are not those of rules version {record.rules}.")
    check_offered(record.game, record.mode, record.level)
    if not rulebook.offers(record.game, record.mode, record.level):
        raise Disproved(f"The record's game, mode or level is not in rules version {record.rules}.")
    check_seed(record.seed, record.commitment)
    terms = Terms(record.mode, record.level, record.seed, record.setup)
    if fault := rulebook.games[record.game].check_setup(terms):
        raise Disproved(f"The setup doesn't hold: {fault}.")
    most = MAX_SEATS if record.mode == "challenge" else 1
    numbers = [seat.seat for seat in record.seats]
    fewest = 2 if record.rated and any(seat.moves for seat in record.seats) else 1
    if not fewest <= len(numbers) <= most or numbers != list(range(len(numbers))):
        raise Disproved("The seats are not numbered from 0, or their count doesn't fit the mode.")

    created = ev.Created(
        rules=record.rules,
        words_hash=record.words_hash,
        game=record.game,
        mode=record.mode,
        level=record.level,
        pace="anytime",
        capacity=len(numbers),
        clock_s=record.clock_s,
        seed=record.seed,
        setup=record.setup,
        rated=record.rated,
        prize_paid=record.prize_paid,
    )
    match = begin(record.id, created, 0, rulebook)
    if record.tournament_id is not UNSET:
        entered = RoundEntered(tournament_id=record.tournament_id, club_id="", public=True, round=1)
        match = evolve(match, entered, 0)
    for number in numbers:
        match = evolve(match, ev.Joined(number, str(number), skill=NEW_SKILL), 0)
    return match


def _check_move(match: Match, number: int, n: int, fields: dict[str, Any]) -> Match:
    noted = msgspec.convert(fields, _Noted)
    stored, game = {**fields, "n": n}, match.game
    move = game.read_move(stored)
    seat, clock_s = match.seats[number], match.created.clock_s
    if seat.moves and noted.at_ms < seat.moves[-1].at_ms:
        raise Disproved("It is timed earlier than the move before it.")
    if clock_s is not None and noted.at_ms >= clock_s * 1000:
        raise Disproved("It is timed after the clock ran out.")
    advice = finish(game.advice.find(seat.position, move)) if game.advice and move else None
    expect("advice", noted.advice, advice)

    match = evolve(match, ev.Moved(number, stored, noted.advice, noted.streak_day), noted.at_ms)
    position = match.seats[number].position
    if noted.streak_day and not (game.prize and game.prize.earned(seat.position, position)):
        raise Disproved("It was paid for a word of the day that it didn't find.")
    for key, value in game.witness(seat.position, position).items():
        expect(key, fields.get(key), value)
    expect("score", noted.score, position.score)
    return match


def _check_seat(match: Match, number: int, seat: RecordSeat, record: Record) -> None:
    played = match.seats[number]
    if seat.score != played.position.score:
        raise Disproved(
            f"Seat {number}'s score is given as {quoted(seat.score)}, "
            f"but its moves make {quoted(played.position.score)}."
        )
    if record.mode == "endless" and not played.finished and record.cancel_reason is None:
        raise Disproved(f"Seat {number}'s moves stop before its game is over.")


def _in_resign_order(match: Match, record: Record) -> Match:
    """The seats were replayed one after another, so the order has to come from the record."""
    given = {
        seat.resign_order: seat.seat for seat in record.seats if seat.resign_order is not UNSET
    }
    resigned = [number for number, seat in enumerate(match.seats) if seat.resigned]
    if not match.rules.resign_in_order and not given:
        return match
    if sorted(given) != list(range(1, len(given) + 1)) or sorted(given.values()) != resigned:
        raise Disproved("The order of resigning doesn't agree with which seats resigned.")
    times = [match.seats[given[order]].moves[-1].at_ms for order in sorted(given)]
    # Only a live race's seats count their times from one start.
    if record.pace == "live" and times != sorted(times):
        raise Disproved("The order of resigning doesn't agree with the times of the moves.")
    orders = {number: order for order, number in given.items()}
    seats = [replace(seat, resign_order=orders.get(n, 0)) for n, seat in enumerate(match.seats)]
    return replace(match, seats=tuple(seats))


def _check_result(match: Match, record: Record) -> None:
    ending = verdict(match)
    reason = ending.reason if isinstance(ending, ev.Cancelled) else None
    # A host can void any match, and one with too few moves can be called off in several ways.
    if record.cancel_reason != "voided" and (reason is None) != (record.cancel_reason is None):
        raise Disproved("The moves don't agree with whether the match was cancelled.")
    winners = []
    if isinstance(ending, ev.Finished) and record.cancel_reason is None:
        winners = list(ending.winners)
    if record.winners != winners:
        given = quoted(record.winners)
        raise Disproved(f"The winners are given as {given}, but the moves make them {winners}.")
