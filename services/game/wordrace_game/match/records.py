"""The record and the replay of a match whose seed is out."""

import msgspec
from msgspec import UNSET, Raw
from msgspec.structs import replace

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.events import Moved
from wordrace_shared.wire.players import Player
from wordrace_shared.wire.records import RECORD_FORMAT, TOURNAMENT_RECORD_FORMAT, Record, RecordSeat

from ..rules.game import Fields
from ..rules.moves import Move, Resign, as_stored
from ..rules.work import Work
from . import views
from .state import Match, PlayedMove, Seat, commitment_to, evolve, position_after

# A page must fit in one NATS message.
MAX_PAGE_BYTES = 600_000
MOVES_PER_SLICE = 20


def record(match: Match) -> Work[Record]:
    _check_seed_out(match)
    created = match.created
    seats = []
    for number, seat in enumerate(match.seats):
        player = Player(seat.player_id, "", seat.bot)
        moves = yield from _recorded_moves(match, seat)
        order = seat.resign_order if seat.resigned and match.rules.resign_in_order else UNSET
        seats.append(RecordSeat(number, player, seat.position.score, moves, order))
    return Record(
        format=TOURNAMENT_RECORD_FORMAT if match.round else RECORD_FORMAT,
        rules=created.rules,
        words_hash=created.words_hash,
        id=match.id,
        game=created.game,
        mode=created.mode,
        level=created.level,
        pace=created.pace,
        rated=created.rated,
        clock_s=created.clock_s,
        date=created.date,
        seed=created.seed,
        commitment=commitment_to(created.seed),
        setup=created.setup,
        prize_paid=created.prize_paid,
        winners=list(match.outcome.winners) if match.outcome else [],
        cancel_reason=match.cancel_reason,
        seats=seats,
        tournament_id=match.round.tournament_id if match.round else UNSET,
    )


def replay(match: Match, cursor: str | None) -> Work[Fields]:
    """A page of `wire.records.Replay`. The cursor counts the steps of earlier pages."""
    _check_seed_out(match)
    timeline = sorted(
        ((_elapsed_ms(seat, played), played) for seat in match.seats for played in seat.moves),
        key=lambda timed: timed[0],
    )
    text = cursor or "0"
    if not (text.isascii() and text.isdecimal() and len(text) < 9 and int(text) <= len(timeline)):
        raise Refusal(400, "bad_cursor", "Use the `next_cursor` of the page before.")
    fresh = {"position": match.opening, "moves": (), "finished": False, "resign_order": 0}
    seats = tuple(replace(seat, **fresh) for seat in match.seats)
    state = replace(match, seats=seats, in_step=False)
    page: Fields = {"start": views.snapshot(state, None), "steps": [], "next_cursor": None}
    page_bytes = 0
    for index, (at_ms, played) in enumerate(timeline):
        if index % MOVES_PER_SLICE == 0:
            yield
        if page_bytes > MAX_PAGE_BYTES:
            page["next_cursor"] = str(index)
            break
        moved = Moved(played.seat, as_stored(played.move), played.advice, played.streak_day)
        before, state = state, evolve(state, moved, played.at_ms)
        if index >= int(text):
            step = msgspec.json.encode((yield from _step(before, state, match, played, at_ms)))
            page["steps"].append(Raw(step))
            page_bytes += len(step)
    return page


def _step(before: Match, after: Match, end: Match, played: PlayedMove, at_ms: int) -> Work[Fields]:
    number, move = played.seat, played.move
    old, new = (views.play_of(state, None, number) for state in (before, after))
    missed = None
    if not isinstance(move, Resign):
        positions = [state.seats[number].position for state in (before, after, end)]
        missed = yield from after.game.missed(*positions)
    change = views.difference(number, old, new)
    return {"at_ms": at_ms, "move": _as_sent(move), "change": change, "missed": missed}


def _recorded_moves(match: Match, seat: Seat) -> Work[list[Fields]]:
    position, recorded = match.opening, []
    for index, played in enumerate(seat.moves):
        if index % MOVES_PER_SLICE == 0:
            yield
        before = position
        position = position_after(match.game, before, played.move, played.advice, played.streak_day)
        fields = {
            **_as_sent(played.move),
            "at_ms": _elapsed_ms(seat, played),
            "score": played.score,
        }
        if played.advice is not None:
            fields["advice"] = played.advice
        if played.streak_day:
            fields["streak_day"] = played.streak_day
        recorded.append(fields | match.game.witness(before, position))
    return recorded


def _as_sent(move: Move) -> Fields:
    fields = as_stored(move)
    del fields["n"]
    return fields


def _elapsed_ms(seat: Seat, played: PlayedMove) -> int:
    return played.at_ms - (seat.starts_at_ms or 0)


def _check_seed_out(match: Match) -> None:
    if not match.seed_out:
        when = "an hour after its day" if match.created.mode == "daily" else "when it is over"
        when = "when its round has ended" if match.in_round else when
        raise Refusal(409, "seed_secret", f"This match's seed is still secret. Ask again {when}.")
