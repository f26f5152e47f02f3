"""Streaks and the Shield, worked out from the days played. Nothing of them is stored."""

import datetime as dt
from collections.abc import Sequence, Set

from wordrace_shared.contracts.dates import day_end_ms, day_of
from wordrace_shared.contracts.games import GAMES
from wordrace_shared.contracts.queries import ProPeriod
from wordrace_shared.wire.standings import Streak

_DAY = dt.timedelta(days=1)


def streak(
    game: str, level: str, played: Set[dt.date], pro: Sequence[ProPeriod], now_ms: int
) -> Streak:
    """A day is missed at the instant it ends, and that is when the player must be Pro."""
    today = day_of(now_ms)
    periods = pro if GAMES[game].shield else ()
    shielded: dict[tuple[int, int], dt.date] = {}
    current = longest = 0
    for day in sorted(played):
        current += 1
        longest = max(longest, current)
        missed = day + _DAY
        while current and missed < today and missed not in played:
            month = (missed.year, missed.month)
            if month not in shielded and _is_pro(periods, day_end_ms(missed) - 1):
                shielded[month] = missed
            else:
                current = 0
            missed += _DAY
    ready = _is_pro(periods, now_ms) and (today.year, today.month) not in shielded
    return Streak(game, level, current, longest, list(shielded.values()), ready)


def _is_pro(periods: Sequence[ProPeriod], at_ms: int) -> bool:
    return any(s.from_ms <= at_ms and (s.until_ms is None or at_ms < s.until_ms) for s in periods)
