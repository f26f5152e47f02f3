"""Players' rows. A function that ends credentials returns their hashes, for the gateways."""

import secrets
from collections.abc import Iterator

import asyncpg

from wordrace_shared.contracts.errors import Refusal

from ..backend.database import Connection
from ..limits import MAX_DEVICES
from . import letters, names
from .guest_names import guest_name
from .names import Name


def unknown_player() -> Refusal:
    return Refusal(404, "unknown_player", "There is no such player. Check the id.")


async def register(
    db: Connection, player_id: str, wanted: Name | None, bot: bool, now_ms: int
) -> str:
    """Returns the name given. A second Alice gets a number, and one in disguise is refused."""
    for name in _candidates(wanted):
        if await db.fetchval(
            """INSERT INTO players (id, name, shape_key, caseless_key, bot, created_ms)
               VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING RETURNING true""",
            *(player_id, *name, bot, now_ms),
        ):
            return name.text
        if name is wanted and not names.is_plain(name.text):
            holders = await _holders(db, name)
            if any(letters.folded(row["name"]) != letters.folded(name.text) for row in holders):
                break
    raise names.taken()


async def free_name(db: Connection) -> str:
    """The name that `register` could give a guest now."""
    for name in _candidates(None):
        if not await _holders(db, name):
            return name.text
    raise names.taken()


async def _holders(db: Connection, name: Name) -> list[asyncpg.Record]:
    query = "SELECT name FROM players WHERE shape_key = $1 OR caseless_key = $2"
    return await db.fetch(query, *name[1:])


def _candidates(wanted: Name | None) -> Iterator[Name]:
    first = wanted or names.keyed(guest_name())
    yield first
    if wanted is None:
        yield from (names.keyed(guest_name()) for _ in range(2))
    yield from (names.numbered(first.text, number) for number in (2, 3, 4))
    for digits in range(2, 9):
        yield names.numbered(first.text, 5 + secrets.randbelow(10**digits - 5))


async def lock(db: Connection, player_id: str, *, lightly: bool = False) -> None:
    """Orders the transactions on one player, so that none adds to a player just erased.

    Held `lightly`, it lets others refer to the player, as two who report each other must.
    """
    mode = "NO KEY UPDATE" if lightly else "UPDATE"
    query = f"SELECT true FROM players WHERE id = $1 AND NOT erased FOR {mode}"
    if not await db.fetchval(query, player_id):
        raise unknown_player()


async def rename(db: Connection, player_id: str, name: Name) -> None:
    await lock(db, player_id)
    try:
        await db.execute(
            "UPDATE players SET name = $2, shape_key = $3, caseless_key = $4 WHERE id = $1",
            *(player_id, *name),
        )
    except asyncpg.UniqueViolationError:
        raise names.taken() from None


def name_is_locked() -> Refusal:
    detail = "A moderator chose this name, so it can't be changed. Ask whoever hosts this site."
    return Refusal(403, "name_locked", detail)


async def choose_name(db: Connection, player_id: str, name: Name) -> None:
    """The player's own choice, which a moderator's overrules."""
    await lock(db, player_id)
    if await db.fetchval("SELECT name_locked FROM players WHERE id = $1", player_id):
        raise name_is_locked()
    await rename(db, player_id, name)


async def add_credential(db: Connection, player_id: str, digest: bytes, now_ms: int) -> list[bytes]:
    """One device too many signs the oldest out."""
    ended = await db.fetch(
        """WITH added AS (INSERT INTO credentials VALUES ($2, $1, $3))
           DELETE FROM credentials WHERE hash IN (
               SELECT hash FROM credentials WHERE player_id = $1 ORDER BY created_ms DESC OFFSET $4
           ) RETURNING hash""",
        *(player_id, digest, now_ms, MAX_DEVICES - 1),
    )
    return [row["hash"] for row in ended]


async def sign_out(db: Connection, player_id: str, *, keep: bytes = b"") -> list[bytes]:
    """An unused link goes too, or a device could sign itself back in."""
    await lock(db, player_id)
    await set_link(db, player_id, None, None)
    ended = await db.fetch(
        "DELETE FROM credentials WHERE player_id = $1 AND hash <> $2 RETURNING hash",
        *(player_id, keep),
    )
    return [row["hash"] for row in ended]


async def end_credential(db: Connection, digest: bytes) -> list[bytes]:
    ended = await db.fetch("DELETE FROM credentials WHERE hash = $1 RETURNING hash", digest)
    return [row["hash"] for row in ended]


async def set_link(
    db: Connection, player_id: str, digest: bytes | None, expires_ms: int | None
) -> None:
    await db.execute(
        "UPDATE players SET link_hash = $2, link_expires_ms = $3 WHERE id = $1 AND NOT erased",
        *(player_id, digest, expires_ms),
    )


async def set_recovery_code(db: Connection, player_id: str, digest: bytes) -> None:
    query = "UPDATE players SET recovery_hash = $2 WHERE id = $1 AND NOT erased"
    await db.execute(query, player_id, digest)


async def redeem(db: Connection, digest: bytes, now_ms: int) -> asyncpg.Record:
    """Uses up a link's code. A recovery code lasts until it is replaced."""
    player = await db.fetchrow(
        """UPDATE players SET link_hash = nullif(link_hash, $1)
           WHERE recovery_hash = $1 OR (link_hash = $1 AND link_expires_ms > $2)
           RETURNING id, name, bot, banned""",
        *(digest, now_ms),
    )
    if player is None:
        raise Refusal(400, "bad_code", "That code is wrong, used or expired. Get a new one.")
    return player


async def describe(db: Connection, player_id: str) -> asyncpg.Record:
    player = await db.fetchrow(
        """SELECT id, name, bot, banned, created_ms, recovery_hash IS NOT NULL AS has_recovery_code,
               known_only, moderator, name_locked, ban_reason, marked,
               array(SELECT created_ms FROM credentials WHERE player_id = $1 ORDER BY 1) AS devices,
               EXISTS (SELECT FROM pro_spells WHERE player_id = $1 AND until_ms IS NULL) AS pro
           FROM players WHERE id = $1 AND NOT erased""",
        player_id,
    )
    if player is None:
        raise unknown_player()
    return player


async def set_known_only(db: Connection, player_id: str, known_only: bool) -> None:
    query = "UPDATE players SET known_only = $2 WHERE id = $1 AND NOT erased"
    await db.execute(query, player_id, known_only)


async def erase(db: Connection, player_id: str) -> list[bytes]:
    ended = await sign_out(db, player_id)
    await db.execute("UPDATE pro_spells SET player_id = NULL WHERE player_id = $1", player_id)
    await db.execute(
        """UPDATE players SET name = NULL, shape_key = NULL, caseless_key = NULL, created_ms = 0,
               recovery_hash = NULL, known_only = false, erased = true, log_behind = true,
               moderator = false, ban_reason = ''
           WHERE id = $1""",
        player_id,
    )
    return ended
