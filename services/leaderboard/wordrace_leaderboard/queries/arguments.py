"""Checks on what a query asks for, and the cursors that carry one page to the next."""

import base64

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.games import GAMES, check_game
from wordrace_shared.contracts.ids import is_id
from wordrace_shared.contracts.queries import MAX_PAGE_SIZE
from wordrace_shared.wire.players import Player

from ..projections.limits import MAX_TIME_MS

MAX_CURSOR_CHARS = 256


def check_level(game: str, level: str) -> None:
    check_game(game, GAMES[game].modes[0] if game in GAMES else "", level, status=404)


def checked_limit(limit: int) -> int:
    if not 1 <= limit <= MAX_PAGE_SIZE:
        raise Refusal(400, "bad_limit", f"Choose a limit from 1 to {MAX_PAGE_SIZE}.")
    return limit


def checked_player(player_id: str) -> str:
    if not is_id(player_id):
        raise Refusal(404, "unknown_player", "There is no such player. Check the link.")
    return player_id


def checked_club(club_id: str) -> str:
    if not is_id(club_id):
        raise Refusal(404, "unknown_club", "There is no such club. Check the link.")
    return club_id


def unnamed(player_id: str, bot: bool = False) -> Player:
    return Player(player_id, "", bot)


def bad_cursor() -> Refusal:
    return Refusal(400, "bad_cursor", "Pass the `next_cursor` of this list's last page, or none.")


def write_cursor(scope: str, position: bytes) -> str:
    return base64.urlsafe_b64encode(f"{scope} ".encode() + position).decode().rstrip("=")


def read_cursor(cursor: str) -> tuple[str, bytes]:
    try:
        data = base64.b64decode(cursor[:MAX_CURSOR_CHARS] + "==", altchars="-_")
        scope, position = data.split(b" ", 1)
        name = scope.decode("ascii")
    except ValueError:
        raise bad_cursor() from None
    if not (position and name.isprintable() and write_cursor(name, position) == cursor):
        raise bad_cursor()
    return name, position


def write_time_cursor(at_ms: int, row_id: str) -> str:
    """For a list that runs from the latest to the earliest."""
    return write_cursor(row_id, at_ms.to_bytes(6))


def read_time_cursor(cursor: str | None) -> tuple[int, str]:
    """The time and id that the page's rows come before."""
    if not cursor:
        return MAX_TIME_MS, ""
    row_id, time = read_cursor(cursor)
    if len(time) != 6 or not is_id(row_id):
        raise bad_cursor()
    return int.from_bytes(time), row_id
