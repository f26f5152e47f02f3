"""The names of boards, and the keys that put their rows in order."""

import datetime as dt
import struct
from collections.abc import Iterable

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.games import GAMES
from wordrace_shared.nats.bus import Bus
from wordrace_shared.wire.standings import Window

RATING = "rating"
WINDOWS: tuple[Window, ...] = ("all", "week", "day")

_ORDER = struct.Struct(">QQ")


def series(game: str, mode: str, level: str) -> str:
    return f"{game}.{mode}.{level}"


def all_time(of_series: str) -> str:
    return f"{of_series}:all"


def board(of_series: str, window: Window, day: dt.date) -> str:
    if window == "all":
        return all_time(of_series)
    first = day - dt.timedelta(days=day.weekday()) if window == "week" else day
    return f"{of_series}:{window}:{first}"


def rating_board(game: str, level: str) -> str:
    return all_time(series(game, RATING, level))


RATING_BOARDS = frozenset(rating_board(g, level) for g in GAMES for level in GAMES[g].levels)


def announce(bus: Bus, changed: Iterable[str]) -> None:
    for name in {each.partition(":")[0] for each in changed}:
        bus.post(subjects.board(*name.split(".")), b"")


def announce_all(bus: Bus) -> None:
    for game, info in GAMES.items():
        for mode in (*info.modes, RATING):
            announce(bus, [series(game, mode, level) for level in info.levels])


def key(score: int, reached_ms: int, player_id: str) -> bytes:
    """Sorts the higher score first, then the earlier, then by id, so no two players tie."""
    return _ORDER.pack(2**63 - 1 - score, reached_ms) + player_id.encode()
