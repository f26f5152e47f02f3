"""What is known of one player: ratings, statistics, streaks, rivals and Dailies."""

import datetime as dt
from calendar import monthrange
from collections import Counter
from typing import NamedTuple

from wordrace_shared.contracts import queries
from wordrace_shared.contracts.events import Skill
from wordrace_shared.contracts.games import GAMES, HOUSE_BOTS, check_game
from wordrace_shared.contracts.ratings import NEW_SKILL, shown
from wordrace_shared.wire.matches import Mode
from wordrace_shared.wire.standings import (
    Calendar,
    HeadToHead,
    LevelRating,
    PlayedDay,
    Profile,
    Statistics,
    Streak,
)

from ..database import Connection
from ..projections import boards, places, rows, tallies
from .arguments import check_level, checked_player, unnamed
from .streaks import streak

_LEVELS = [(game, level) for game, info in GAMES.items() for level in info.levels]
_SERIES = {
    boards.series(game, mode, level): (game, mode, level)
    for game, info in GAMES.items()
    for mode in info.modes
    for level in info.levels
}


class _Score(NamedTuple):
    score: int
    match_id: str


async def skill(db: Connection, query: queries.GetSkill) -> Skill:
    check_level(query.game, query.level)
    spot = (checked_player(query.player_id), boards.rating_board(query.game, query.level))
    return rows.skill_from((await tallies.read(db, [spot]))[spot])


async def profile(db: Connection, query: queries.GetProfile, now_ms: int) -> Profile:
    player_id = checked_player(query.player_id)
    private = {rows.statistics_topic(s, public=False): s for s in _SERIES} if query.own else {}
    topics = (*_SERIES, *private, *boards.RATING_BOARDS)
    sums = await tallies.read(db, [(player_id, topic) for topic in topics])
    for topic, series in private.items():
        sums[player_id, series].update(sums[player_id, topic])
    found = await places.best_scores(db, [(player_id, boards.all_time(s)) for s in _SERIES])
    bests = {place.board: _Score(place.score, place.match_id) for place in found}
    unranked = await _best_unranked(db, player_id, private)
    ratings = [
        LevelRating(game, level, shown(own), own.games)
        for game, level in _LEVELS
        if (own := rows.skill_from(sums[player_id, boards.rating_board(game, level)])) != NEW_SKILL
    ]
    statistics = [
        _statistics(
            *names,
            sums[player_id, series],
            bests.get(boards.all_time(series)),
            unranked.get(series),
        )
        for series, names in _SERIES.items()
        if sums[player_id, series] or boards.all_time(series) in bests
    ]
    player = unnamed(player_id, player_id in HOUSE_BOTS)
    return Profile(player, ratings, statistics, await _streaks(db, query, now_ms))


async def _best_unranked(
    db: Connection, player_id: str, private: dict[str, str]
) -> dict[str, _Score]:
    """By series. `private` gives the series of each private topic that counts."""
    found = await db.fetch(
        """SELECT wanted, score, match_id FROM unnest($2::text[]) AS wanted, LATERAL (
               SELECT score, match_id FROM unranked WHERE player_id = $1 AND topic = wanted
               ORDER BY score DESC, match_id LIMIT 1) AS best
           ORDER BY score""",
        *(player_id, [*_SERIES, *private]),
    )
    return {private.get(topic, topic): _Score(*best) for topic, *best in found}


def _statistics(
    game: str,
    mode: Mode,
    level: str,
    sums: Counter[str],
    best: _Score | None,
    unranked: _Score | None,
) -> Statistics:
    top = max(filter(None, (best, unranked)), key=lambda each: each.score, default=None)
    # The release before doesn't keep this sum, so it can be out until a rebuild.
    draws = max(0, min(sums[rows.SHARED_WINS], sums["wins"]))
    return Statistics(
        game=game,
        mode=mode,
        level=level,
        played=sums["played"],
        wins=sums["wins"] - draws,
        total_score=sums["total_score"],
        best=best.score if best else None,
        best_match_id=best.match_id if best else None,
        tags={n.removeprefix(rows.TAG): sums[n] for n in sorted(sums) if n.startswith(rows.TAG)},
        draws=draws,
        top_score=top.score if top else None,
        top_match_id=top.match_id if top else None,
    )


async def _streaks(db: Connection, query: queries.GetProfile, now_ms: int) -> list[Streak]:
    found = await db.fetch(
        "SELECT series, array_agg(day) FROM dailies WHERE player_id = $1 AND on_day GROUP BY 1",
        query.player_id,
    )
    days: dict[str, set[dt.date]] = {series: set(played) for series, played in found}
    return [
        streak(game, level, days.get(series, set()), query.pro, now_ms)
        for series, (game, mode, level) in _SERIES.items()
        if mode == "daily"
    ]


async def head_to_head(db: Connection, query: queries.GetHeadToHead) -> HeadToHead:
    low, high = sorted(map(checked_player, (query.player_id, query.rival_id)))
    pair = (low, rows.versus(high))
    sums = (await tallies.read(db, [pair]))[pair]
    if query.player_id == low:
        return HeadToHead(sums["wins"], sums["losses"], sums["draws"])
    return HeadToHead(sums["losses"], sums["wins"], sums["draws"])


async def calendar(db: Connection, query: queries.GetCalendar) -> Calendar:
    check_game(query.game, "daily", query.level, status=404)
    _, length = monthrange(query.month.year, query.month.month)
    found = await db.fetch(
        """SELECT day, match_id, score, finished, on_day FROM dailies
           WHERE player_id = $1 AND series = $2 AND day BETWEEN $3 AND $4 ORDER BY day, match_id""",
        checked_player(query.player_id),
        boards.series(query.game, "daily", query.level),
        query.month.replace(day=1),
        query.month.replace(day=length),
    )
    return Calendar([PlayedDay(*row) for row in found])
