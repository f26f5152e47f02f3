"""The list of a club's members, as a host or anyone else may see it."""

from wordrace_shared.contracts.dates import to_datetime
from wordrace_shared.wire.clubs import Member, Members
from wordrace_shared.wire.players import Player

from ..backend.database import Connection
from ..players.names import FORMER_NAME
from .hidden_names import stand_in


async def roster(db: Connection, club_id: str, *, for_host: bool) -> Members:
    """A banned player keeps their place, so that a host can remove them, but not their name."""
    present = await db.fetch(
        """SELECT p.id, p.name, p.bot, p.banned, m.role, m.joined_ms, h.number AS hidden_as
           FROM club_members m JOIN players p ON p.id = m.player_id
               LEFT JOIN club_hidden_names h USING (club_id, player_id)
           WHERE m.club_id = $1 ORDER BY m.number""",
        club_id,
    )
    members = []
    for row in present:
        hidden, name = row["hidden_as"] is not None, FORMER_NAME if row["banned"] else row["name"]
        shown = stand_in(row["hidden_as"]) if hidden and not (for_host or row["banned"]) else name
        player = Player(row["id"], shown, row["bot"])
        members.append(Member(player, row["role"], to_datetime(row["joined_ms"]), hidden))
    return Members(members, await _removed(db, club_id) if for_host else [])


async def _removed(db: Connection, club_id: str) -> list[Player]:
    removed = await db.fetch(
        """SELECT id, CASE WHEN banned THEN $2 ELSE name END, bot
           FROM club_removals JOIN players ON id = player_id
           WHERE club_id = $1 ORDER BY removed_ms DESC""",
        *(club_id, FORMER_NAME),
    )
    return [Player(*row) for row in removed]
