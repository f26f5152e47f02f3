"""Checks a match's record with no server, by playing it again.

A record is not signed. It shows that its parts agree with each other and with its commitment, which
the players saw before their first move.
"""

import json
import re
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from wordrace_shared.contracts import events as ev
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.games import GAMES, check_game
from wordrace_shared.contracts.ratings import NEW_SKILL
from wordrace_shared.wire.records import RECORD_FORMAT, Record, RecordSeat

from .match.results import verdict
from .match.state import Match, begin, commitment_to, evolve
from .rulebooks import RULEBOOKS
from .rules.game import Terms
from .rules.work import finish

MAX_FILE_BYTES = 16 * 1024 * 1024
MAX_SEATS = 8
_MAX_QUOTED = 80


class Disproved(Exception):
    """The first thing in a record that doesn't hold."""


class _Noted(Struct):
    at_ms: Annotated[int, Meta(ge=0, le=2**53)]
    score: int | None
    advice: int | None = None
    streak_day: Annotated[int, Meta(ge=0, le=1_000_000)] = 0


def verify_file(path: Path) -> str:
    """A line that sums the match up."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Disproved(f"The file can't be read: {error.strerror}.") from None
    return verify(read_record(data))


def read_record(data: bytes) -> Record:
    if len(data) > MAX_FILE_BYTES:
        raise Disproved("The file is too large to be a match record.")
    try:
        # Given bytes, this finds the encoding, and passes over a byte-order mark.
        document = json.loads(data)
    except (ValueError, RecursionError):
        raise Disproved(_why_unreadable(data)) from None
    if not isinstance(document, dict) or not isinstance(document.get("format"), int):
        raise Disproved("The file is JSON, but it is not a match record.")
    if document["format"] != RECORD_FORMAT:
        raise Disproved(
            f"The record's format is {_quoted(document['format'])}. Upgrade to read it."
        )
    try:
        return msgspec.convert(document, Record)
    except (ValueError, msgspec.ValidationError) as error:
        raise Disproved(f"The file is not a whole match record: {error}.") from None


def verify(record: Record) -> str:
    match = _opening(record)
    for number, seat in enumerate(record.seats):
        for n, noted in enumerate(seat.moves):
            try:
                match = _check_move(match, number, n, noted)
            except (Disproved, Refusal, ValueError, msgspec.ValidationError) as error:
                raise Disproved(f"Seat {number}, move {n} doesn't hold. {error}") from None
        _check_seat(match, number, seat, record)
    _check_result(match, record)

    scores = ", ".join("none" if seat.score is None else str(seat.score) for seat in record.seats)
    ending = f" Winning seats: {record.winners}." if record.winners else ""
    if record.cancel_reason:
        ending = f" It was cancelled ({record.cancel_reason})."
    return (
        f"The record holds: {GAMES[record.game].title} {record.mode}, {record.level}, "
        f"{sum(len(seat.moves) for seat in record.seats)} moves. Scores: {scores}.{ending}\n"
        f"Commitment: {record.commitment}"
    )


def _why_unreadable(data: bytes) -> str:
    text = data.decode(json.detect_encoding(data), errors="replace").strip()
    if not text:
        return "The file is empty."
    if not text.startswith("{"):
        return "The file is not a match record, which is a JSON object."
    if text.count("{") > text.count("}"):
        return "The file is cut off. Download the record again."
    return "The file is not a match record: its JSON is damaged."


def _opening(record: Record) -> Match:
    """The match with every seat started at time 0."""
    if record.rules not in RULEBOOKS:
        raise Disproved(f"The record uses rules version {record.rules}. Upgrade to check it.")
    rulebook = RULEBOOKS[record.rules]()
    if record.words_hash != rulebook.words_hash:
        raise Disproved(f"The word lists are not those of rules version {record.rules}.")
    try:
        check_game(record.game, record.mode, record.level)
    except Refusal as refusal:
        raise Disproved(f"The record's game, mode or level is unknown. {refusal}") from None
    if not rulebook.offers(record.game, record.mode, record.level):
        raise Disproved(f"The record's game, mode or level is not in rules version {record.rules}.")
    if not re.fullmatch("[0-9a-f]{64}", record.seed):
        raise Disproved("The seed is not 64 lower-case hex digits.")
    if commitment_to(record.seed) != record.commitment:
        raise Disproved("The seed doesn't agree with the commitment.")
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
    _expect("advice", noted.advice, advice)

    match = evolve(match, ev.Moved(number, stored, noted.advice, noted.streak_day), noted.at_ms)
    position = match.seats[number].position
    if noted.streak_day and not (game.prize and game.prize.earned(seat.position, position)):
        raise Disproved("It was paid for a word of the day that it didn't find.")
    for key, value in game.witness(seat.position, position).items():
        _expect(key, fields.get(key), value)
    _expect("score", noted.score, position.score)
    return match


def _check_seat(match: Match, number: int, seat: RecordSeat, record: Record) -> None:
    played = match.seats[number]
    if seat.score != played.position.score:
        raise Disproved(
            f"Seat {number}'s score is given as {_quoted(seat.score)}, "
            f"but its moves make {_quoted(played.position.score)}."
        )
    if record.mode == "endless" and not played.finished and record.cancel_reason is None:
        raise Disproved(f"Seat {number}'s moves stop before its game is over.")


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
        given = _quoted(record.winners)
        raise Disproved(f"The winners are given as {given}, but the moves make them {winners}.")


def _expect(name: str, given: object, found: object) -> None:
    if given != found:
        raise Disproved(f"Its {name} is given as {_quoted(given)}, but is {_quoted(found)}.")


def _quoted(value: object) -> str:
    """The file's own text must not reach a terminal as it is."""
    return json.dumps(value)[:_MAX_QUOTED]
