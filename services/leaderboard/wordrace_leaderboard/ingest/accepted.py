"""The losses that the host has accepted, which are no longer reported.

They have a schema of their own, since a rebuild replaces the projections' and they must outlast it.
It is made by the first `rebuild --accept-loss` or restore. A backup leaves it out, because a
restore numbers the messages afresh.
"""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

import asyncpg

from ..database import Connection

SCHEMA = "accepted_losses"

Database: TypeAlias = "asyncpg.Connection | asyncpg.Pool | Connection"


class Accepted(NamedTuple):
    """Of a stream's messages up to the sequence `through`, so many were `gone`."""

    through: int = 0
    gone: int = 0


async def has_table(db: Database, name: str) -> bool:
    return bool(await db.fetchval("SELECT to_regclass($1) IS NOT NULL", name))


async def read(db: Database) -> dict[str, Accepted]:
    """By the name of the stream."""
    if not await has_table(db, f"{SCHEMA}.streams"):
        return {}
    found = await db.fetch(f"SELECT name, through, gone FROM {SCHEMA}.streams")
    return {name: Accepted(through, gone) for name, through, gone in found}


async def write(db: Database, streams: Mapping[str, Accepted]) -> None:
    await db.execute(
        f"""CREATE SCHEMA IF NOT EXISTS {SCHEMA};
            CREATE TABLE IF NOT EXISTS {SCHEMA}.streams (
                name text PRIMARY KEY, through bigint NOT NULL, gone bigint NOT NULL)"""
    )
    await db.executemany(
        f"""INSERT INTO {SCHEMA}.streams VALUES ($1, $2, $3)
            ON CONFLICT (name) DO UPDATE SET through = excluded.through, gone = excluded.gone""",
        [(name, *accepted) for name, accepted in streams.items()],
    )
