"""Who has blocked whom."""

from wordrace_shared.contracts.errors import Refusal

from ..backend.database import Connection
from ..limits import MAX_BLOCKS
from ..players import accounts


async def add(db: Connection, player_id: str, blocked_id: str, now_ms: int) -> None:
    if player_id == blocked_id:
        raise Refusal(400, "bad_request", "You can't block yourself.")
    # This lock orders one player's blocks, and lets two who block each other both go ahead.
    await db.execute("SELECT FROM players WHERE id = $1 FOR NO KEY UPDATE", player_id)
    for each in (player_id, blocked_id):
        await accounts.describe(db, each)
    blocked = await made_by(db, player_id)
    if blocked_id in blocked:
        return
    if len(blocked) >= MAX_BLOCKS:
        detail = f"You have blocked {MAX_BLOCKS} players. Unblock one first."
        raise Refusal(409, "too_many_blocks", detail)
    await db.execute("INSERT INTO blocks VALUES ($1, $2, $3)", player_id, blocked_id, now_ms)


async def lift(db: Connection, player_id: str, blocked_id: str) -> None:
    query = "DELETE FROM blocks WHERE player_id = $1 AND blocked_id = $2"
    await db.execute(query, player_id, blocked_id)


async def made_by(db: Connection, player_id: str) -> tuple[str, ...]:
    """Latest first."""
    query = "SELECT blocked_id FROM blocks WHERE player_id = $1 ORDER BY blocked_ms DESC, 1"
    return tuple(row["blocked_id"] for row in await db.fetch(query, player_id))


async def either_way(db: Connection, player_id: str) -> tuple[str, ...]:
    """Any number may block one player. Those who are left out here have it in their own lists."""
    query = "SELECT player_id FROM blocks WHERE blocked_id = $1 ORDER BY blocked_ms DESC LIMIT $2"
    blockers = [row["player_id"] for row in await db.fetch(query, player_id, MAX_BLOCKS)]
    return (*await made_by(db, player_id), *blockers)


async def blockers_among(db: Connection, player_id: str, others: list[str]) -> set[str]:
    query = "SELECT player_id FROM blocks WHERE blocked_id = $1 AND player_id = ANY($2)"
    return {row["player_id"] for row in await db.fetch(query, player_id, others)}


async def erase(db: Connection, player_id: str) -> None:
    await db.execute("DELETE FROM blocks WHERE player_id = $1 OR blocked_id = $1", player_id)
