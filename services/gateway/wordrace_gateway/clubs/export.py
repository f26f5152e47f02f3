"""What is kept about one player in clubs, for their export."""

from wordrace_shared.contracts.dates import to_datetime

from ..backend.database import Connection
from ..players.mentions import Document


async def kept_about(db: Connection, player_id: str) -> Document:
    clubs = await db.fetch(
        """SELECT c.id, c.name, c.public, m.role, m.joined_ms, h.number IS NOT NULL AS name_hidden
           FROM club_members m JOIN clubs c ON c.id = m.club_id
               LEFT JOIN club_hidden_names h USING (club_id, player_id)
           WHERE m.player_id = $1 ORDER BY m.joined_ms""",
        player_id,
    )
    removals = await db.fetch(
        "SELECT club_id, removed_ms FROM club_removals WHERE player_id = $1 ORDER BY 2", player_id
    )
    entries = await db.fetch(
        """SELECT tournament_id, club_id, entered_ms FROM tournament_entries
           WHERE player_id = $1 ORDER BY entered_ms""",
        player_id,
    )
    facts = ("id", "name", "public", "role", "name_hidden")
    return {
        "clubs": [
            {fact: club[fact] for fact in facts} | {"joined_at": to_datetime(club["joined_ms"])}
            for club in clubs
        ],
        "club_removals": [
            {"club_id": club_id, "removed_at": to_datetime(at_ms)} for club_id, at_ms in removals
        ],
        "tournaments": [
            {"id": tournament_id, "club_id": club_id, "joined_at": to_datetime(at_ms)}
            for tournament_id, club_id, at_ms in entries
        ],
    }
