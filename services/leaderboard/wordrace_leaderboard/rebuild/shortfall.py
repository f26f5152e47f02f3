"""What a rebuild would take away: all that the live tables know more of than the new ones."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

import asyncpg

from wordrace_shared.contracts.losses import MAX_NAMED, counted, some_of

from ..projections.progress import STATE_TABLES, number_in

PAGE_ROWS = 1000

CatchUp = Callable[[], Awaitable[None]]


async def describe(live: asyncpg.Pool, builder: asyncpg.Pool, catch_up: CatchUp) -> str:
    """A sentence and a space, or nothing if they would all stay as they are."""
    parts = []
    for table, singular in zip(STATE_TABLES, ("match", "tournament"), strict=True):
        with suppress(asyncpg.UndefinedTableError, asyncpg.UndefinedColumnError):
            count, first = await _compare(live, builder, table, catch_up)
            if count:
                parts.append(f"{counted(count, singular, table)} ({some_of(first, count)})")
    if not parts:
        return ""
    return f"A rebuild would remove what the leaderboards still know of {' and '.join(parts)}. "


async def _compare(
    live: asyncpg.Pool, builder: asyncpg.Pool, table: str, catch_up: CatchUp
) -> tuple[int, list[str]]:
    count, first, after = 0, list[str](), ""
    next_page = f"SELECT id, state FROM {table} WHERE id > $1 ORDER BY id LIMIT {PAGE_ROWS}"
    while page := await live.fetch(next_page, after):
        short = await _short(builder, table, {key: number_in(state) for key, state in page})
        if short:
            await catch_up()  # They may only have been played on since the last time.
            short = await _short(builder, table, short)
        count, first, after = count + len(short), [*first, *short][:MAX_NAMED], page[-1][0]
    return count, first


async def _short(builder: asyncpg.Pool, table: str, wanted: dict[str, int]) -> dict[str, int]:
    found = await builder.fetch(f"SELECT id, state FROM {table} WHERE id = ANY($1)", list(wanted))
    rebuilt = {key: number_in(state) for key, state in found}
    return {key: number for key, number in wanted.items() if rebuilt.get(key, 0) < number}
