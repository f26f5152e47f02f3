"""Players who have played, and of whom PostgreSQL knows nothing.

A player's row is made before their first match, and even an erased player keeps one.
"""

import asyncpg

from wordrace.backup import player_rows
from wordrace_leaderboard.database import SCHEMA
from wordrace_leaderboard.ingest import accepted
from wordrace_shared.contracts.condition import Trouble
from wordrace_shared.contracts.games import HOUSE_BOTS
from wordrace_shared.contracts.losses import MAX_NAMED, PLAYERS_LOST, counted, some_of

ACCEPTED = f"{accepted.SCHEMA}.players"
# One probe of the index for each player, however many matches they have played.
SEATED = f"""
WITH RECURSIVE seated (id) AS (
    SELECT min(player_id) FROM {SCHEMA}.seats
    UNION ALL
    SELECT (SELECT min(player_id) FROM {SCHEMA}.seats WHERE player_id > seated.id)
    FROM seated WHERE id IS NOT NULL)
SELECT id FROM seated WHERE id IS NOT NULL
"""
ENTERED = f"SELECT json_object_keys(state::json -> 'entrants') FROM {SCHEMA}.tournaments"


async def _lost_among(database: asyncpg.Connection, candidates: str) -> str:
    """A query for those of the candidates who are lost. Its $1 is the house bots."""
    query = f"SELECT id FROM ({candidates}) AS found (id) WHERE id <> ALL($1::text[])"
    for table in (f"{player_rows.SCHEMA}.players", ACCEPTED):
        if await accepted.has_table(database, table):
            query += f' AND NOT EXISTS (SELECT FROM {table} WHERE id = found.id COLLATE "default")'
    return query


async def find_lost(database: asyncpg.Connection) -> Trouble | None:
    """Among those who have a seat in the leaderboards' tables."""
    if not await accepted.has_table(database, f"{SCHEMA}.seats"):
        return None
    lost = await _lost_among(database, SEATED)
    first = await database.fetch(
        f"SELECT id, count(*) OVER () FROM ({lost}) AS lost ORDER BY id LIMIT {MAX_NAMED}",
        list(HOUSE_BOTS),
    )
    return trouble(first[0][1], [player_id for player_id, _ in first]) if first else None


async def lost_of(database: asyncpg.Connection, player_ids: list[str]) -> list[str]:
    lost = await _lost_among(database, "SELECT unnest($2::text[])")
    return [player_id for (player_id,) in await database.fetch(lost, list(HOUSE_BOTS), player_ids)]


def trouble(count: int, first: list[str]) -> Trouble:
    who = f"{counted(count, 'player', 'players')} ({some_of(first, count)})"
    return Trouble(
        PLAYERS_LOST,
        f"Data is lost: the log has matches of {who} whom PostgreSQL doesn't know, "
        "and who can't sign in.",
    )


async def accept_lost(database: asyncpg.Connection) -> None:
    """The tables must have just been rebuilt. An entrant may be given a seat later."""
    await database.execute(f"CREATE TABLE IF NOT EXISTS {ACCEPTED} (id text PRIMARY KEY)")
    lost = await _lost_among(database, f"({SEATED}) UNION ({ENTERED})")
    await database.execute(f"INSERT INTO {ACCEPTED} {lost}", list(HOUSE_BOTS))
