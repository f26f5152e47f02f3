"""Named sums for each player and topic."""

from collections import Counter, defaultdict
from collections.abc import Collection

from ..database import Connection, columns


async def add(db: Connection, changes: Counter[tuple[str, str, str]]) -> None:
    rows = [(*name, amount) for name, amount in changes.items() if amount]
    if not rows:
        return
    emptied = await db.fetch(
        """WITH summed AS (
               INSERT INTO tallies (player_id, topic, name, amount)
               SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::bigint[])
               ON CONFLICT (player_id, topic, name)
               DO UPDATE SET amount = tallies.amount + excluded.amount RETURNING *)
           SELECT player_id, topic, name FROM summed WHERE amount = 0""",
        *columns(rows),
    )
    if emptied:
        await db.executemany(
            "DELETE FROM tallies WHERE (player_id, topic, name) = ($1, $2, $3)", map(tuple, emptied)
        )


async def read(
    db: Connection, wanted: Collection[tuple[str, str]]
) -> dict[tuple[str, str], Counter[str]]:
    """The sums of each wanted pair of player and topic, by name."""
    sums: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    if wanted:
        # OFFSET keeps the planner to one probe for each pair, on both columns.
        for player_id, topic, name, amount in await db.fetch(
            """SELECT * FROM unnest($1::text[], $2::text[]) AS w (player_id, topic), LATERAL (
                   SELECT name, amount FROM tallies
                   WHERE player_id = w.player_id AND topic = w.topic OFFSET 0) AS found""",
            *columns(wanted),
        ):
            sums[player_id, topic][name] = amount
    return sums
