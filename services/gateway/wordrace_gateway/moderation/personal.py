"""What moderation keeps about one player, for their export and their erasure."""

from wordrace_shared.contracts.dates import to_datetime

from ..backend.database import Connection
from ..players.mentions import Document


async def kept_about(db: Connection, player_id: str) -> Document:
    """It names no reporter or moderator, and has neither's words but for a ban's reason."""
    made = await db.fetch(
        """SELECT at_ms, player_id, club_id, match_id, reason FROM reports
           WHERE reporter_id = $1 ORDER BY number""",
        player_id,
    )
    taken = await db.fetch(
        """SELECT at_ms, action, match_id, undone_ms IS NOT NULL AS undone,
               CASE action WHEN 'ban' THEN reason ELSE '' END AS reason
           FROM actions WHERE player_id = $1 AND action <> 'dismiss' ORDER BY id""",
        player_id,
    )
    return {
        key: [{"at": to_datetime(row["at_ms"]), **dict(list(row.items())[1:])} for row in found]
        for key, found in {"reports_made": made, "moderation": taken}.items()
    }


async def erase(db: Connection, player_id: str) -> None:
    """The record keeps what was done and when, and loses every name and word."""
    await db.execute("DELETE FROM reports WHERE reporter_id = $1 OR player_id = $1", player_id)
    query = "UPDATE actions SET before = NULL, after = NULL, reason = '' WHERE player_id = $1"
    await db.execute(query, player_id)
