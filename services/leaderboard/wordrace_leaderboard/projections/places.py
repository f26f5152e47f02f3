"""Who belongs on which board: worked out afresh from the tables, so order never matters."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from ..database import Connection, columns
from . import boards, ranking, rows, tallies
from .ranking import Place, Spot


class Standings(NamedTuple):
    """What a batch says of players: whether each is hidden, and whether marked as a bot."""

    hidden: dict[str, bool]
    marked: dict[str, bool]


async def set_standings(db: Connection, standings: Standings) -> set[Spot]:
    """Returns every spot that these players hold or could hold."""
    hidden, marked = standings
    if not (players := list(hidden | marked)):
        return set()
    await db.execute("DELETE FROM hidden WHERE player_id = ANY($1)", list(hidden))
    await db.execute(
        "INSERT INTO hidden SELECT unnest($1::text[])", [name for name in hidden if hidden[name]]
    )
    await db.executemany(
        "INSERT INTO marks VALUES ($1, $2) ON CONFLICT (player_id) DO UPDATE SET bot = $2",
        marked.items(),
    )
    scored = await db.fetch(
        "SELECT DISTINCT player_id, board FROM scores WHERE player_id = ANY($1)", players
    )
    rated = {(player_id, board) for player_id in players for board in boards.RATING_BOARDS}
    return rated | {(player_id, board) for player_id, board in scored}


async def refresh(db: Connection, spots: Collection[Spot]) -> set[str]:
    """Brings these spots up to date, and returns the boards that changed."""
    if not spots:
        return set()
    players = list({player_id for player_id, _ in spots})
    found = await db.fetch("SELECT player_id FROM hidden WHERE player_id = ANY($1)", players)
    hidden = {player_id for (player_id,) in found}
    found = await db.fetch("SELECT player_id, bot FROM marks WHERE player_id = ANY($1)", players)
    marks = {row["player_id"]: row["bot"] for row in found}
    shown = {spot for spot in spots if spot[0] not in hidden}
    rated = {spot for spot in shown if spot[1] in boards.RATING_BOARDS}
    wanted: dict[Spot, Place | None] = dict.fromkeys(spots)
    wanted |= {(p, boards.RATING_BOARDS[b]): None for p, b in spots if b in boards.RATING_BOARDS}
    scored = {spot for spot in shown - rated if not marks.get(spot[0])}
    for place in (*await best_scores(db, scored), *await _ratings(db, rated, marks)):
        wanted[place.player_id, place.board] = place
    return await ranking.put(db, wanted)


async def best_scores(db: Connection, spots: Collection[Spot]) -> list[Place]:
    if not spots:
        return []
    found = await db.fetch(
        """SELECT * FROM unnest($1::text[], $2::text[]) AS s (player_id, board), LATERAL (
               SELECT key, score, match_id FROM scores
               WHERE player_id = s.player_id AND board = s.board
               ORDER BY key, match_id LIMIT 1) AS best""",
        *columns(spots),
    )
    return [Place(*row) for row in found]


async def _ratings(
    db: Connection, spots: Collection[Spot], marks: Mapping[str, bool]
) -> list[Place]:
    places = []
    for (player_id, board), sums in (await tallies.read(db, spots)).items():
        skill = rows.skill_from(sums)
        if skill.games > 0:
            bot = marks.get(player_id, sums["games_as_bot"] > 0)
            shown_on = boards.RATING_BOARDS[board] if bot else board
            key = boards.key(skill.mu_milli, 0, player_id)
            places.append(Place(player_id, shown_on, key, skill.mu_milli, games=skill.games))
    return places
