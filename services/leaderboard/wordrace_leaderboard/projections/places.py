"""Who belongs on which board: worked out afresh from the tables, so order never matters."""

from collections.abc import Collection, Mapping

from ..database import Connection, columns
from . import boards, ranking, rows, tallies
from .ranking import Place, Spot


async def set_hidden(db: Connection, hidden: Mapping[str, bool]) -> set[Spot]:
    """Returns every spot that these players hold or could hold."""
    if not hidden:
        return set()
    await db.execute("DELETE FROM hidden WHERE player_id = ANY($1)", list(hidden))
    await db.execute(
        "INSERT INTO hidden SELECT unnest($1::text[])", [name for name in hidden if hidden[name]]
    )
    scored = await db.fetch(
        "SELECT DISTINCT player_id, board FROM scores WHERE player_id = ANY($1)", list(hidden)
    )
    rated = {(player_id, board) for player_id in hidden for board in boards.RATING_BOARDS}
    return rated | {(player_id, board) for player_id, board in scored}


async def refresh(db: Connection, spots: Collection[Spot]) -> set[str]:
    """Brings these spots up to date, and returns the boards that changed."""
    if not spots:
        return set()
    players = list({player_id for player_id, _ in spots})
    found = await db.fetch("SELECT player_id FROM hidden WHERE player_id = ANY($1)", players)
    hidden = {player_id for (player_id,) in found}
    shown = {spot for spot in spots if spot[0] not in hidden}
    rated = {spot for spot in shown if spot[1] in boards.RATING_BOARDS}
    wanted: dict[Spot, Place | None] = dict.fromkeys(spots)
    wanted |= {(p, boards.RATING_BOARDS[b]): None for p, b in spots if b in boards.RATING_BOARDS}
    for place in (*await best_scores(db, shown - rated), *await _ratings(db, rated)):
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


async def _ratings(db: Connection, spots: Collection[Spot]) -> list[Place]:
    places = []
    for (player_id, board), sums in (await tallies.read(db, spots)).items():
        skill = rows.skill_from(sums)
        if skill.games > 0:
            shown_on = boards.RATING_BOARDS[board] if sums["games_as_bot"] else board
            key = boards.key(skill.mu_milli, 0, player_id)
            places.append(Place(player_id, shown_on, key, skill.mu_milli, games=skill.games))
    return places
