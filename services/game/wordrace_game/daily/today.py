"""What `/today` says: the date, each game's notices, and a player's prizes."""

from wordrace_shared.contracts.dates import day_end_ms, day_of, to_datetime
from wordrace_shared.contracts.games import GAMES
from wordrace_shared.wire.service import Prize, Today

from ..installation.secret import Secret
from ..rules.daily_draws import ARCHIVE_START
from .day_rules import DayRules
from .prizes import Prizes


async def today(
    now_ms: int, player_id: str | None, day_rules: DayRules, prizes: Prizes, secret: Secret
) -> Today:
    day = day_of(now_ms)
    notices: dict[str, str] = {}
    standings = []
    for game, info in GAMES.items():
        solo_mode = next((mode for mode in info.modes if mode != "challenge"), None)
        if solo_mode is None:
            continue
        for level in info.levels:
            if rulebook := await day_rules.rulebook(day, game, solo_mode, level):
                notices = rulebook.games[game].notices(secret.value, day) | notices
                if info.prize and player_id:
                    paid, streak_day = await prizes.standing(player_id, game, level, day)
                    standings.append(Prize(game, level, paid, streak_day))
    ends_at = to_datetime(day_end_ms(day))
    return Today(day, to_datetime(now_ms), ends_at, ARCHIVE_START, notices, standings)
