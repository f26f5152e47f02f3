"""What moderators can change in PostgreSQL. Each is read and set as plain JSON.

So an action and its undoing are the same code: one sets what was asked for, and the other sets
what was there before.
"""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from ..backend.database import Connection
from ..clubs import outbox
from ..players import accounts, names

State = dict[str, Any]


class Aspect(NamedTuple):
    """Some columns of one row. `also` does what must change with them, in the same transaction."""

    table: str
    columns: tuple[str, ...]
    also: Callable[[Connection, str, State, int], Awaitable[None]] | None = None

    async def read(self, db: Connection, row_id: str) -> State | None:
        """It locks the row. None is for one that is unknown, erased or gone."""
        row = await db.fetchrow(
            f"SELECT {', '.join(self.columns)} FROM {self.table} "
            "WHERE id = $1 AND name IS NOT NULL FOR NO KEY UPDATE",
            row_id,
        )
        return dict(row) if row else None

    async def set(self, db: Connection, row_id: str, state: State, now_ms: int) -> None:
        if self.also:
            await self.also(db, row_id, state, now_ms)
        changes = ", ".join(f"{name} = ${n}" for n, name in enumerate(self.columns, 2))
        values = [state[name] for name in self.columns]
        await db.execute(f"UPDATE {self.table} SET {changes} WHERE id = $1", row_id, *values)


async def _ban(db: Connection, player_id: str, _: State, now_ms: int) -> None:
    await accounts.lock(db, player_id)
    await db.execute("UPDATE players SET log_behind = true WHERE id = $1", player_id)
    await outbox.mark_behind(db, player_id, now_ms)


async def _mark(db: Connection, player_id: str, _: State, __: int) -> None:
    await db.execute("UPDATE players SET mark_behind = true WHERE id = $1", player_id)


async def _rename(db: Connection, player_id: str, state: State, _: int) -> None:
    await accounts.rename(db, player_id, names.keyed(state["name"]))


async def _shut(db: Connection, club_id: str, state: State, _: int) -> None:
    await db.execute("UPDATE clubs SET agenda_behind = $2 WHERE id = $1", club_id, state["shut"])


ASPECTS = {
    "ban": Aspect("players", ("banned", "ban_reason"), _ban),
    "mark": Aspect("players", ("bot", "marked"), _mark),
    "name": Aspect("players", ("name", "name_locked"), _rename),
    "role": Aspect("players", ("moderator",)),
    "club_name": Aspect("clubs", ("name", "name_locked")),
    "shut": Aspect("clubs", ("shut",), _shut),
}
