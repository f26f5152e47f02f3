"""Unsaid offline: a position made from a player's view, and the moves that a position allows."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from wordrace_shared.contracts.errors import Refusal

from ..game import Fields, Terms
from ..moves import Move, Resign
from . import board as boards
from .hands import STREAK_MEMORY
from .moves import Drop, Hold
from .position import Position, mark
from .views import FACE_DOWN


def resume(
    start: Callable[[Terms], Position], match: Mapping[str, Any], seat: Mapping[str, Any]
) -> tuple[Fields, Position]:
    """Letters beyond the queue are face down. No tile's place in the sequence is known."""
    setup = {"word_of_the_day": match.get("word_of_the_day")}
    fresh = start(Terms(match["mode"], match["level"], "", setup))
    length, tables = fresh.parameters.length, fresh.parameters.scoring.tables
    used, held = length - seat["letters_left"], seat["held"]
    letters = (held or "").rjust(used, FACE_DOWN) + (seat["current"] or "") + seat["queue"]
    board, said = boards.from_columns(seat["columns"]), tuple(seat["said"])
    return setup, replace(
        fresh,
        letters=letters.ljust(length, FACE_DOWN),
        holds=seat["holds"],
        hints=seat["hints"],
        used=used,
        board=board,
        marks="".join(tile if tile == boards.EMPTY else mark(0) for tile in board),
        held=used - 1 if held else None,
        hint=seat["hint"],
        score=seat["score"],
        finished=seat["finished"],
        said=said,
        said_marks=tuple(mark(0) * len(word) for word in said),
        streak=tuple(word for word in said if len(word) >= tables.streak_length)[-STREAK_MEMORY:],
        word_found=seat["word_found"],
    )


def moves(position: Position, n: int) -> Iterator[Move]:
    columns = boards.open_columns(position.board)
    if position.in_view[:1] not in ("", FACE_DOWN):
        yield from (Drop(n, column) for column in columns)
        if position.holds and position.held is None:
            yield Hold(n)
    if position.held is not None:
        yield from (Drop(n, column, held=True) for column in columns)


def check_known(position: Position, move: Move) -> None:
    from_queue = not (isinstance(move, Resign) or (isinstance(move, Drop) and move.held))
    if from_queue and position.in_view[:1] == FACE_DOWN:
        raise Refusal(409, "unknown_letter", "That letter lies beyond the queue that you can see.")
