"""Who is in a club, and in what role. Each change runs in the caller's transaction."""

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.ids import is_id, new_id
from wordrace_shared.wire.clubs import MemberChange, Role

from .. import limits
from ..backend.database import Connection
from ..players import accounts
from . import hidden_names, outbox, rows
from .access import require
from .refusals import not_owner, unknown_member, wrong_code
from .rows import ClubRow


async def found(db: Connection, player_id: str, name: str, public: bool, now_ms: int) -> ClubRow:
    """Make a club that this player owns."""
    await accounts.lock(db, player_id)
    await _check_room_for_a_club(db, player_id)
    club_id = new_id()
    await rows.create(db, club_id, name, public, now_ms)
    await _add(db, club_id, player_id, "owner", now_ms)
    return require(await rows.by_id(db, club_id, player_id), "owner")


async def join(db: Connection, seen: ClubRow, player_id: str, now_ms: int) -> ClubRow:
    """`seen` is the club as its code found it, before any lock."""
    await accounts.lock(db, player_id)
    await _check_room_for_a_club(db, player_id, besides=seen.id)
    club = await rows.locked(db, seen.id, player_id)
    if club is None or club.code != seen.code:
        raise wrong_code()
    if club.role:
        return club
    if await _is_removed(db, club.id, player_id):
        raise Refusal(403, "removed", "A host removed you from this club. Ask one to let you back.")
    if club.closed:
        raise Refusal(403, "club_closed", "This club is closed to newcomers. Ask a host.")
    if club.members >= limits.MAX_MEMBERS:
        raise Refusal(409, "club_full", f"This club is full: it has {limits.MAX_MEMBERS} members.")
    await _add(db, club.id, player_id, "member", now_ms)
    return club._replace(role="member", members=club.members + 1)


async def leave(db: Connection, club_id: str, player_id: str, now_ms: int) -> None:
    await _hold_player(db, player_id)
    require(await rows.locked(db, club_id, player_id), "member")
    await _take_out(db, club_id, player_id, now_ms)


async def remove(db: Connection, club_id: str, host_id: str, player_id: str, now_ms: int) -> None:
    """Removing a player again changes nothing."""
    exists = await _hold_player(db, player_id)
    club = require(await rows.locked(db, club_id, host_id), "host")
    if exists and await _is_removed(db, club_id, player_id):
        return
    role = await _role_of_known(db, club_id, player_id, exists)
    if role == "owner":
        raise not_owner("Nobody can remove a club's owner.")
    if role == "host" and club.role != "owner":
        raise not_owner("Only the club's owner can remove a host.")
    await _take_out(db, club_id, player_id, now_ms)
    await db.execute(
        """WITH added AS (INSERT INTO club_removals VALUES ($1, $2, $3))
           DELETE FROM club_removals WHERE club_id = $1 AND player_id IN (
               SELECT player_id FROM club_removals WHERE club_id = $1
               ORDER BY removed_ms DESC OFFSET $4)""",
        *(club_id, player_id, now_ms, limits.MAX_REMOVED - 1),
    )


async def allow_back(db: Connection, club_id: str, host_id: str, player_id: str) -> None:
    require(await rows.locked(db, club_id, host_id), "host")
    if not is_id(player_id):
        raise unknown_member()
    query = "DELETE FROM club_removals WHERE club_id = $1 AND player_id = $2"
    await db.execute(query, club_id, player_id)


async def change(
    db: Connection, club_id: str, host_id: str, player_id: str, wanted: MemberChange
) -> None:
    exists = await _hold_player(db, player_id)
    require(await rows.locked(db, club_id, host_id), "owner" if wanted.role else "host")
    role = await _role_of_known(db, club_id, player_id, exists)
    if wanted.role and wanted.role != role:
        if role is None:
            raise unknown_member()
        if role == "owner":
            raise Refusal(409, "owner_needed", "Make another member the owner first.")
        if wanted.role == "owner":
            await _set_role(db, club_id, host_id, "host")
        await _set_role(db, club_id, player_id, wanted.role)
    if wanted.name_hidden is not None:
        await hidden_names.set_hidden(db, club_id, player_id, wanted.name_hidden)


async def erase(db: Connection, player_id: str, now_ms: int) -> list[str]:
    """For a player who is locked and erased. Returns the clubs that this changes."""
    clubs = await db.fetch(
        """SELECT id FROM clubs WHERE id IN (SELECT club_id FROM club_members WHERE player_id = $1)
           ORDER BY id FOR NO KEY UPDATE""",
        player_id,
    )
    for club in clubs:
        await _take_out(db, club["id"], player_id, now_ms)
    await db.execute("DELETE FROM club_removals WHERE player_id = $1", player_id)
    query = "DELETE FROM club_hidden_names WHERE player_id = $1 RETURNING club_id AS id"
    shown = await db.fetch(query, player_id)
    await outbox.mark_behind(db, player_id, now_ms)
    return list({club["id"] for club in (*clubs, *shown)})


async def keep_hosted(db: Connection, banned_id: str) -> list[str]:
    """A club whose last host is banned gets its longest member as one. Returns those clubs."""
    promoted = await db.fetch(
        """UPDATE club_members SET role = 'host' WHERE role = 'member' AND (club_id, player_id) IN (
               SELECT DISTINCT ON (club_id) club_id, player_id
               FROM club_members JOIN players ON id = player_id
               WHERE NOT banned AND club_id IN (
                   SELECT club_id FROM club_members WHERE player_id = $1 AND role <> 'member')
               ORDER BY club_id, role = 'member', number)
           RETURNING club_id""",
        banned_id,
    )
    return [row["club_id"] for row in promoted]


async def ids(db: Connection, club_id: str) -> tuple[str, ...]:
    found = await db.fetch("SELECT player_id FROM club_members WHERE club_id = $1", club_id)
    return tuple(row["player_id"] for row in found)


async def _hold_player(db: Connection, player_id: str) -> bool:
    """Keeps out a ban or an erasure until the transaction ends. False for an unknown id."""
    query = "SELECT true FROM players WHERE id = $1 AND NOT erased FOR SHARE"
    return is_id(player_id) and bool(await db.fetchval(query, player_id))


async def _check_room_for_a_club(db: Connection, player_id: str, besides: str = "") -> None:
    query = """SELECT count(*) FROM club_members JOIN clubs ON id = club_id
               WHERE player_id = $1 AND club_id <> $2 AND NOT shut"""
    if await db.fetchval(query, player_id, besides) >= limits.MAX_CLUBS:
        detail = f"You are in {limits.MAX_CLUBS} clubs, which is the most. Leave one first."
        raise Refusal(409, "too_many_clubs", detail)


async def _is_removed(db: Connection, club_id: str, player_id: str) -> bool:
    query = "SELECT true FROM club_removals WHERE club_id = $1 AND player_id = $2"
    return bool(await db.fetchval(query, club_id, player_id))


async def _role_of_known(db: Connection, club_id: str, player_id: str, exists: bool) -> Role | None:
    """None is for one who played here and left. Leaving must not put them out of a host's reach."""
    if not exists:
        raise unknown_member()
    query = "SELECT role FROM club_members WHERE club_id = $1 AND player_id = $2"
    role: Role | None = await db.fetchval(query, club_id, player_id)
    if role is None and not await outbox.has_entered(db, club_id, player_id):
        raise unknown_member()
    return role


async def _add(db: Connection, club_id: str, player_id: str, role: Role, now_ms: int) -> None:
    await db.execute(
        """WITH counted AS (
               UPDATE clubs SET last_number = last_number + 1 WHERE id = $1 RETURNING last_number
           ) INSERT INTO club_members SELECT $1, $2, $3, last_number, $4 FROM counted""",
        *(club_id, player_id, role, now_ms),
    )


async def _set_role(db: Connection, club_id: str, player_id: str, role: Role) -> None:
    query = "UPDATE club_members SET role = $3 WHERE club_id = $1 AND player_id = $2"
    await db.execute(query, club_id, player_id, role)


async def _take_out(db: Connection, club_id: str, player_id: str, now_ms: int) -> None:
    query = "DELETE FROM club_members WHERE club_id = $1 AND player_id = $2 RETURNING role"
    role = await db.fetchval(query, club_id, player_id)
    await outbox.mark_behind(db, player_id, now_ms, club_id)
    # The last member of a club is always its owner. The house's club has none, and so stays.
    if role != "owner":
        return
    heir = await db.fetchval(
        """SELECT player_id FROM club_members JOIN players ON id = player_id WHERE club_id = $1
           ORDER BY banned, role <> 'host', number LIMIT 1""",
        club_id,
    )
    if heir:
        await _set_role(db, club_id, heir, "owner")
    else:
        await rows.dissolve(db, club_id)
