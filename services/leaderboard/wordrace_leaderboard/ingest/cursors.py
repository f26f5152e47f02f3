"""Exactly-once projection: a batch and its partitions' cursors are committed together."""

import hashlib
from collections.abc import Mapping
from typing import NamedTuple

import asyncpg
import structlog

from wordrace_shared.nats.streams import Stored

from .. import database
from ..projections.tournament_state import id_in
from ..projections.writer import Item, Outcome, project

log = structlog.get_logger()


class Cursor(NamedTuple):
    """The fingerprint tells whether the log still holds the same entry at this sequence."""

    sequence: int = 0
    fingerprint: bytes = b""


class Span(NamedTuple):
    """A partition from just past `after` up to `end`, with all in it that bears on the tables."""

    after: int
    items: list[Item]
    end: Cursor


class CursorsMovedBack(Exception):
    """A rebuild or PostgreSQL's recovery left the tables short of where a span begins."""


def cursor_at(stored: Stored) -> Cursor:
    content = f"{stored.subject} ".encode() + stored.data
    return Cursor(stored.sequence, hashlib.blake2b(content, digest_size=16).digest())


async def load(pool: asyncpg.Pool, partitions: int) -> dict[int, Cursor]:
    """Makes the rows that are missing. It returns every row, even of a partition that is gone."""
    await pool.execute(
        """INSERT INTO cursors SELECT partition, 0, '' FROM generate_series(0, $1 - 1) AS partition
           WHERE partition NOT IN (SELECT partition FROM cursors) ON CONFLICT DO NOTHING""",
        partitions,
    )
    return await read(pool)


async def read(pool: asyncpg.Pool) -> dict[int, Cursor]:
    found = await pool.fetch("SELECT partition, sequence, fingerprint FROM cursors")
    return {partition: Cursor(sequence, mark) for partition, sequence, mark in found}


async def commit(pool: asyncpg.Pool, spans: Mapping[int, Span]) -> Outcome:
    """Projects the part of each span that no process has projected yet."""
    async with database.transaction(pool) as db:
        locking = "SELECT partition, sequence FROM cursors WHERE partition = ANY($1) ORDER BY 1"
        stored = {row[0]: row[1] for row in await db.fetch(f"{locking} FOR UPDATE", list(spans))}
        if any(p not in stored or stored[p] < span.after for p, span in spans.items()):
            raise CursorsMovedBack
        items, moves = [], []
        for partition, span in spans.items():
            done = stored[partition]
            if span.end.sequence > done:
                items += [item for item in span.items if item.sequence > done]
                moves.append((partition, done, *span.end))
        outcome = await project(db, items)
        if moves:
            await _compare_and_set(db, moves)
    for key, sequence, reason in outcome.damage:
        if tournament_id := id_in(key):
            log.error("tournament_damaged", id=tournament_id, sequence=sequence, reason=reason)
        else:
            log.error("match_damaged", match_id=key, sequence=sequence, reason=reason)
    return outcome


async def _compare_and_set(
    db: database.Connection, moves: list[tuple[int, int, int, bytes]]
) -> None:
    status = await db.execute(
        """UPDATE cursors SET sequence = m.new, fingerprint = m.fingerprint
           FROM unnest($1::integer[], $2::bigint[], $3::bigint[], $4::bytea[])
                AS m (partition, old, new, fingerprint)
           WHERE cursors.partition = m.partition AND sequence = m.old""",
        *database.columns(moves),
    )
    if status != f"UPDATE {len(moves)}":
        raise CursorsMovedBack
