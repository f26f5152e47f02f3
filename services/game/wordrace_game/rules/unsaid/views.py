"""Who sees what of an Unsaid seat. Every letter that leaves the rules goes through `render`."""

from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from wordrace_shared.wire.unsaid import DropResult

from ..game import Fields, MatchFacts
from .board import EMPTY_BOARD, to_columns
from .drop import staying
from .position import IN_VIEW, LastDrop, Position, mark

FACE_DOWN = "?"


class Sight(Struct, frozen=True, gc=False):
    # How many letters from the sequence's start are face up. None is all that the seat has seen.
    face_up: int | None = None
    # A finished ghost's final score, where the position shown has another.
    score: int | None = None
    started: bool = True
    hidden: bool = False


OPEN = Sight()
NOT_STARTED = Sight(started=False)
HIDDEN = Sight(hidden=True)
_used = attrgetter("used")


def look(match: MatchFacts[Position], viewer: int | None, seat: int) -> tuple[Position, Sight]:
    facts = match.seats[seat]
    position = facts.position
    if not facts.started:
        return position, NOT_STARTED
    if viewer == seat or match.seed_out:
        return position, OPEN
    if match.in_round:
        return position, HIDDEN
    mode = match.terms.mode
    if mode != "challenge":
        return position, HIDDEN if mode == "daily" else OPEN

    if match.in_step and viewer is not None:
        caller = match.seats[viewer]
        used = caller.position.used if caller.started else None
    else:
        used = _used_by_slowest(match)
    face_up = None if used is not None else 0
    if not match.in_step:
        if (
            used is not None
            and used < position.used
            and used + IN_VIEW < position.parameters.length
        ):
            face_up = used + IN_VIEW
        return position, OPEN if face_up is None else Sight(face_up)

    ghost = ghost_at(facts.history, used or 0)
    final = position.score if facts.finished and position.score != ghost.score else None
    return ghost, Sight(face_up, final)


def ghost_at(history: Sequence[Position], used: int) -> Position:
    """The first position that had used so many letters, or the last if none has."""
    return history[min(bisect_left(history, used, key=_used), len(history) - 1)]


def _used_by_slowest(match: MatchFacts[Position]) -> int | None:
    """None if a seat that may still play has been shown nothing."""
    if match.seats_open:
        return None
    used = match.seats[0].position.parameters.length
    for facts in match.seats:
        if not facts.finished:
            if not facts.started:
                return None
            if facts.position.used < used:
                used = facts.position.used
    return used


def render(position: Position, sight: Sight) -> Fields:
    parameters = position.parameters
    score = position.score if sight.score is None else sight.score
    if sight.hidden or not sight.started:
        position = Position(parameters, "", parameters.scoring.tables.holds, parameters.hints)
    letters, board, said, last = position.letters, position.board, position.said, position.last
    result = last.result if last else None
    if sight.face_up is not None:
        letters = letters[: sight.face_up].ljust(len(letters), FACE_DOWN)
    # In a close race only the queue is ahead of what is face up, and no tile is.
    if sight.face_up is None or position.used <= sight.face_up:
        stays = tuple(staying(parameters.scoring, board, said))
    else:
        stays, limit = (), mark(sight.face_up)
        if board != EMPTY_BOARD:
            board = _masked(board, position.marks, limit)
        said = tuple(map(_masked, said, position.said_marks, [limit] * len(said)))
        if last and last.word_marks:
            result = _masked_result(last, limit)
    used = position.used
    return {
        "score": score,
        "hidden": sight.hidden,
        "columns": to_columns(board),
        "current": letters[used : used + 1] or None,
        "queue": letters[used + 1 : used + IN_VIEW],
        "held": None if position.held is None else letters[position.held],
        "holds": position.holds,
        "hints": position.hints,
        "hint": position.hint,
        "letters_left": parameters.length - used,
        "said": said,
        "word_found": position.word_found,
        "staying": stays,
        "last": result,
        "last_column": last.column if last else None,
        "last_letter": letters[last.place] if last else None,
    }


def _masked(tiles: str, marks: str, limit: str) -> str:
    if max(marks) < limit:
        return tiles
    return "".join([FACE_DOWN if m >= limit else t for t, m in zip(tiles, marks, strict=True)])


def _masked_result(last: LastDrop, limit: str) -> DropResult:
    steps = []
    for step, word_marks in zip(last.result.steps, last.word_marks, strict=True):
        words = [
            replace(found, word=_masked(found.word, marks, limit))
            for found, marks in zip(step.words, word_marks, strict=True)
        ]
        steps.append(replace(step, words=tuple(words)))
    return replace(last.result, steps=tuple(steps))
