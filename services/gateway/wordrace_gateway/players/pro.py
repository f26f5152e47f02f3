"""When each player has been Pro. Past periods are kept, since they decide past Shields."""

from wordrace_shared.contracts.ids import new_id
from wordrace_shared.contracts.queries import ProPeriod

from ..backend.database import Connection


async def grant(db: Connection, player_id: str, now_ms: int, payment: str | None = None) -> bool:
    """False if there is no such player, or this payment has been granted or refunded before."""
    granted = await db.fetchval(
        """INSERT INTO pro_spells (source, player_id, from_ms)
           SELECT $1, id, $3 FROM players WHERE id = $2 AND NOT erased FOR SHARE
           ON CONFLICT DO NOTHING RETURNING true""",
        *(payment or f"admin:{new_id()}", player_id, now_ms),
    )
    return bool(granted)


async def has_payment(db: Connection, payment: str) -> bool:
    return bool(await db.fetchval("SELECT true FROM pro_spells WHERE source = $1", payment))


async def sources(db: Connection, player_id: str) -> list[str]:
    """Stripe's payment or free checkout, or the host's grant, behind each of `periods`."""
    query = "SELECT source FROM pro_spells WHERE player_id = $1 ORDER BY from_ms, source"
    return [row[0] for row in await db.fetch(query, player_id)]


async def refund(db: Connection, payment: str, now_ms: int) -> bool:
    """True if it had bought a player Pro. Otherwise it is noted, in case its checkout is late."""
    player_id = await db.fetchval(
        """INSERT INTO pro_spells (source, from_ms, until_ms) VALUES ($1, $2, $2)
           ON CONFLICT (source) DO UPDATE SET until_ms = coalesce(pro_spells.until_ms, $2)
           RETURNING player_id""",
        *(payment, now_ms),
    )
    return player_id is not None


async def revoke(db: Connection, player_id: str, now_ms: int) -> None:
    query = "UPDATE pro_spells SET until_ms = $2 WHERE player_id = $1 AND until_ms IS NULL"
    await db.execute(query, player_id, now_ms)


async def periods(db: Connection, player_id: str) -> tuple[ProPeriod, ...]:
    query = "SELECT from_ms, until_ms FROM pro_spells WHERE player_id = $1 ORDER BY from_ms, source"
    return tuple(ProPeriod(*row) for row in await db.fetch(query, player_id))
