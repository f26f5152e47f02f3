"""A club's own row, and its seasons."""

from typing import NamedTuple

import asyncpg

from wordrace_shared.contracts.errors import Refusal, busy
from wordrace_shared.contracts.ids import is_id
from wordrace_shared.wire.clubs import Role

from ..backend.database import Connection
from ..players.accounts import name_is_locked
from . import codes

_MAX_CODE_DRAWS = 8
_EVEN_SHUT = """
    SELECT c.id, c.name, c.code, c.screen_key, c.public, c.closed, c.reactions, m.role,
        (SELECT count(*) FROM club_members WHERE club_id = c.id) AS members,
        (SELECT max(number) FROM club_seasons WHERE club_id = c.id) AS season
    FROM clubs c LEFT JOIN club_members m ON m.club_id = c.id AND m.player_id = $1
    WHERE c.name IS NOT NULL"""
_SEEN_BY = f"{_EVEN_SHUT} AND NOT c.shut"


class ClubRow(NamedTuple):
    """A club that is not gone, with one player's role in it. Not all of it is theirs to see."""

    id: str
    name: str
    code: str
    screen_key: str
    public: bool
    closed: bool
    reactions: bool
    role: Role | None
    members: int
    season: int


class SeasonRow(NamedTuple):
    number: int
    started_ms: int
    ended_ms: int | None


async def by_id(db: Connection, club_id: str, player_id: str | None) -> ClubRow | None:
    if not is_id(club_id):
        return None
    row = await db.fetchrow(f"{_SEEN_BY} AND c.id = $2", player_id, club_id)
    return ClubRow(*row) if row else None


async def by_code(db: Connection, code: str, player_id: str | None) -> ClubRow | None:
    row = await db.fetchrow(f"{_SEEN_BY} AND c.code = $2", player_id, code)
    return ClubRow(*row) if row else None


async def even_shut(
    db: Connection, club_id: str, code: str | None, player_id: str | None = None
) -> ClubRow | None:
    """By its id or its code. Everywhere else, a club that moderators have closed is as if gone."""
    query = f"{_EVEN_SHUT} AND (c.id = $2 OR c.code = $3)"
    row = await db.fetchrow(query, player_id, club_id if is_id(club_id) else None, code)
    return ClubRow(*row) if row else None


async def of_player(db: Connection, player_id: str) -> list[ClubRow]:
    query = f"{_SEEN_BY} AND m.player_id = $1 ORDER BY m.joined_ms DESC, c.id"
    return [ClubRow(*row) for row in await db.fetch(query, player_id)]


async def names_of(db: Connection, club_ids: list[str]) -> dict[str, str]:
    """Clubs that are gone are left out."""
    query = "SELECT id, name FROM clubs WHERE id = ANY($1) AND name IS NOT NULL AND NOT shut"
    return {row["id"]: row["name"] for row in await db.fetch(query, club_ids)}


async def locked(db: Connection, club_id: str, player_id: str) -> ClubRow | None:
    """Every change to a club or its members takes this lock, so their limits hold."""
    if is_id(club_id):
        await db.execute("SELECT FROM clubs WHERE id = $1 FOR NO KEY UPDATE", club_id)
    # Only a later statement sees what the lock's last holder did to the other tables.
    return await by_id(db, club_id, player_id)


async def create(db: Connection, club_id: str, name: str, public: bool, now_ms: int) -> None:
    """It does nothing if the id is taken."""
    for _ in range(_MAX_CODE_DRAWS):
        await db.execute(
            """WITH made AS (
                   INSERT INTO clubs (id, name, code, screen_key, public)
                   VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING RETURNING id
               ) INSERT INTO club_seasons SELECT id, 1, $6 FROM made""",
            *(club_id, name, codes.new_code(), codes.new_key(), public, now_ms),
        )
        if await db.fetchval("SELECT true FROM clubs WHERE id = $1", club_id):
            return
    raise busy()


async def change(
    db: Connection,
    club_id: str,
    name: str | None,
    closed: bool | None = None,
    reactions: bool | None = None,
) -> None:
    if await db.fetchval(
        "SELECT name_locked AND name <> $2 FROM clubs WHERE id = $1", club_id, name
    ):
        raise name_is_locked()
    await db.execute(
        """UPDATE clubs SET name = coalesce($2, name), closed = coalesce($3, closed),
               reactions = coalesce($4, reactions)
           WHERE id = $1 AND name IS NOT NULL""",
        *(club_id, name, closed, reactions),
    )


async def replace_code(db: Connection, club_id: str) -> None:
    for _ in range(_MAX_CODE_DRAWS):
        try:
            async with db.transaction():
                query = "UPDATE clubs SET code = $2 WHERE id = $1"
                await db.execute(query, club_id, codes.new_code())
        except asyncpg.UniqueViolationError:
            continue
        return
    raise busy()


async def replace_key(db: Connection, club_id: str) -> None:
    await db.execute("UPDATE clubs SET screen_key = $2 WHERE id = $1", club_id, codes.new_key())


async def dissolve(db: Connection, club_id: str) -> None:
    await db.execute("DELETE FROM club_removals WHERE club_id = $1", club_id)
    # Both hold its names.
    await db.execute("DELETE FROM reports WHERE club_id = $1", club_id)
    await db.execute("UPDATE actions SET before = NULL, after = NULL WHERE club_id = $1", club_id)
    await db.execute(
        """UPDATE clubs SET name = NULL, code = NULL, screen_key = NULL, agenda_behind = true
           WHERE id = $1""",
        club_id,
    )


async def start_season(db: Connection, club: ClubRow, now_ms: int) -> SeasonRow:
    """Two gateways' clocks may differ, but a season never starts before the one that it ends."""
    started_ms = max(now_ms, (await season(db, club, club.season)).started_ms)
    query = "INSERT INTO club_seasons VALUES ($1, $2, $3)"
    await db.execute(query, club.id, club.season + 1, started_ms)
    return SeasonRow(club.season + 1, started_ms, None)


async def season(db: Connection, club: ClubRow, number: int) -> SeasonRow:
    if not 1 <= number <= club.season:
        raise Refusal(404, "unknown_season", f"Choose a season from 1 to {club.season}.")
    this, *following = await db.fetch(
        """SELECT started_ms FROM club_seasons WHERE club_id = $1 AND number >= $2
           ORDER BY number LIMIT 2""",
        *(club.id, number),
    )
    return SeasonRow(number, this["started_ms"], following[0]["started_ms"] if following else None)
