"""The rows of each board in order, with a rank for any of them that doesn't count the whole board.

A board's keys are cut into chunks, and each chunk's row holds its size. These always hold:

- A place belongs to the last chunk that starts at or before its key. If there is none, one is made
  that starts at the empty key.
- No chunk is empty or above `MAX_CHUNK`, and only one at the empty key is below an eighth of it.

So a rank is the sizes of the chunks before, plus a count within one chunk.
"""

from collections.abc import Mapping
from typing import NamedTuple

from ..database import Connection, columns

MAX_CHUNK = 1024

# A player's id and a board.
Spot = tuple[str, str]


class Place(NamedTuple):
    player_id: str
    board: str
    key: bytes
    score: int
    match_id: str = ""
    games: int = 0


class Page(NamedTuple):
    first_rank: int
    places: list[Place]
    has_more: bool


_PLACE = "player_id, board, key, score, match_id, games"
_SPOTS = "(player_id, board) IN (SELECT * FROM unnest($1::text[], $2::text[]))"


async def put(db: Connection, wanted: Mapping[Spot, Place | None]) -> set[str]:
    """Gives each spot that place, or none, and returns the boards that changed."""
    if not wanted:
        return set()
    found = await db.fetch(f"SELECT {_PLACE} FROM places WHERE {_SPOTS}", *columns(wanted))
    old, new = {Place(*row) for row in found}, set(filter(None, wanted.values()))
    gone, come = old - new, new - old
    if gone:
        await db.execute(f"DELETE FROM places WHERE {_SPOTS}", *columns(gone)[:2])
    if come:
        await db.execute(
            f"""INSERT INTO places ({_PLACE}) SELECT * FROM unnest(
                $1::text[], $2::text[], $3::bytea[], $4::bigint[], $5::text[], $6::bigint[])""",
            *columns(come),
        )
    changes = [(p.board, p.key, -1) for p in gone] + [(p.board, p.key, 1) for p in come]
    sizes = await _count(db, changes)
    await _merge_small(db, sizes)
    for (board, start), size in sizes.items():
        if size > MAX_CHUNK:
            await _split(db, board, start, size)
    return {board for board, _, _ in changes}


async def _count(
    db: Connection, changes: list[tuple[str, bytes, int]]
) -> dict[tuple[str, bytes], int]:
    """Adds each change to the chunk that holds its key, and returns those chunks' sizes."""
    if not changes:
        return {}
    sizes = await db.fetch(
        """INSERT INTO chunks (board, start, size)
           SELECT board, coalesce((SELECT start FROM chunks WHERE board = c.board AND start <= key
                                   ORDER BY start DESC LIMIT 1), ''), sum(change)
           FROM unnest($1::text[], $2::bytea[], $3::integer[]) AS c (board, key, change)
           GROUP BY 1, 2
           ON CONFLICT (board, start) DO UPDATE SET size = chunks.size + excluded.size
           RETURNING board, start, size""",
        *columns(changes),
    )
    return {(board, start): size for board, start, size in sizes}


async def _merge_small(db: Connection, sizes: dict[tuple[str, bytes], int]) -> None:
    small = [
        (board, start, size)
        for (board, start), size in sizes.items()
        if size == 0 or (start and size < MAX_CHUNK // 8)
    ]
    if not small:
        return
    await db.execute(
        """DELETE FROM chunks
           WHERE (board, start) IN (SELECT * FROM unnest($1::text[], $2::bytea[]))""",
        *columns(small)[:2],
    )
    for board, start, _ in small:
        del sizes[board, start]
    sizes |= await _count(db, [chunk for chunk in small if chunk[2]])


async def _split(db: Connection, board: str, start: bytes, size: int) -> None:
    """Cuts a chunk into pieces of half the limit. The last one also takes the remainder."""
    half = MAX_CHUNK // 2
    await db.execute(
        """INSERT INTO chunks (board, start, size)
           SELECT $1, CASE WHEN n = 0 THEN $2 ELSE key END,
                  CASE WHEN n + 2 * $4::integer > $3::integer THEN $3 - n ELSE $4 END
           FROM (SELECT key, row_number() OVER (ORDER BY key) - 1 AS n FROM places
                 WHERE board = $1 AND key >= $2::bytea ORDER BY key LIMIT $3::integer) AS numbered
           WHERE n % $4 = 0 AND n + $4 <= $3
           ON CONFLICT (board, start) DO UPDATE SET size = excluded.size""",
        *(board, start, size, half),
    )


async def page_after(db: Connection, board: str, key: bytes, limit: int) -> Page:
    """The empty key gives the top of the board."""
    places = await _after(db, board, key, limit + 1)
    rank = await _rank(db, places[0]) if key and places else 1
    return Page(rank, places[:limit], len(places) > limit)


async def page_around(db: Connection, board: str, player_id: str, limit: int) -> Page:
    """A full page with the player as near its middle as may be, or the top if they are unranked."""
    key = await db.fetchval(
        "SELECT key FROM places WHERE player_id = $1 AND board = $2", player_id, board
    )
    if key is None:
        return await page_after(db, board, b"", limit)
    below = await _after(db, board, key, limit // 2 + 1)
    wanted = limit - min(len(below), limit // 2)
    above = await db.fetch(
        f"SELECT {_PLACE} FROM places WHERE board = $1 AND key <= $2 ORDER BY key DESC LIMIT $3",
        *(board, key, wanted),
    )
    if len(above) < wanted:
        return await page_after(db, board, b"", limit)
    places = [Place(*row) for row in reversed(above)] + below
    return Page(await _rank(db, places[0]), places[:limit], len(places) > limit)


async def _after(db: Connection, board: str, key: bytes, limit: int) -> list[Place]:
    found = await db.fetch(
        f"SELECT {_PLACE} FROM places WHERE board = $1 AND key > $2 ORDER BY key LIMIT $3",
        *(board, key, limit),
    )
    return [Place(*row) for row in found]


async def _rank(db: Connection, place: Place) -> int:
    rank: int = await db.fetchval(
        """SELECT (SELECT coalesce(sum(size), 0) FROM chunks WHERE board = $1 AND start < own.start)
                + (SELECT count(*) FROM places WHERE board = $1 AND key BETWEEN own.start AND $2)
           FROM (SELECT start FROM chunks WHERE board = $1 AND start <= $2
                 ORDER BY start DESC LIMIT 1) AS own""",
        *(place.board, place.key),
    )
    return rank
