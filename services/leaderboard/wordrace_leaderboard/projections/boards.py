"""The names of boards, and the keys that put their rows in order."""

import datetime as dt
import struct
from collections.abc import Iterable

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.games import GAMES
from wordrace_shared.contracts.ratings import RATING_MODES
from wordrace_shared.nats.bus import Bus
from wordrace_shared.wire.players import Pool
from wordrace_shared.wire.standings import Window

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


def rating_board(game: str, level: str, pool: Pool = "people") -> str:
    """Every player's rating is summed under the name of the people's board."""
    return all_time(series(game, RATING_MODES[pool], level))


# Each of the people's, with the bots' board of the same game and level.
RATING_BOARDS = {
    rating_board(game, level): rating_board(game, level, "bots")
    for game, info in GAMES.items()
    for level in info.levels
}


def announce(bus: Bus, changed: Iterable[str]) -> None:
    for name in {each.partition(":")[0] for each in changed}:
        bus.post(subjects.board(*name.split(".")), b"")


def announce_all(bus: Bus) -> None:
    for game, info in GAMES.items():
        for mode in (*info.modes, *RATING_MODES.values()):
            announce(bus, [series(game, mode, level) for level in info.levels])


def key(score: int, reached_ms: int, player_id: str) -> bytes:
    """Sorts the higher score first, then the earlier, then by id, so no two players tie."""
    return _ORDER.pack(2**63 - 1 - score, reached_ms) + player_id.encode()
