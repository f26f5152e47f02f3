"""The record of moderators' actions: who did what, and who undid it."""

import asyncpg
import msgspec

from wordrace_shared.contracts.dates import to_datetime
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.wire.moderation import Action, ActionList

from ..backend.database import Connection
from . import files, typed
from .aspects import State
from .moderators import Moderator
from .plans import Plan

# A void can't be taken back, and only the command line says who is a moderator.
_ROWS = """
    SELECT *, undone_ms IS NULL AND before IS NOT NULL AND aspect NOT IN ('void', 'role')
        AND (aspect = 'report' OR NOT EXISTS (
            SELECT FROM actions later
            WHERE later.id > a.id AND later.aspect = a.aspect AND later.undone_ms IS NULL
              AND (later.player_id = a.player_id OR later.club_id = a.club_id)
              AND later.match_id IS NOT DISTINCT FROM a.match_id)) AS can_undo
    FROM actions a"""

_SUMMARIES = {
    "release": "Released the score of {player} in the match {match}.",
    "unrank": "Unranked the score of {player} in the match {match}.",
    "void": "Voided the match {match}.",
    "mark_bot": "Marked {player} as a bot.",
    "unmark_bot": "Took the mark of a bot off {player}.",
    "rename": "Renamed {old} to {new}.",
    "unlock_name": "Unlocked the name of {subject}.",
    "ban": "Banned {player}.",
    "unban": "Lifted the ban on {player}.",
    "close_club": "Closed {club}.",
    "reopen_club": "Reopened {club}.",
    "dismiss": "Dismissed a report of {subject}.",
    "appoint": "Made {player} a moderator.",
    "stand_down": "Took the role of moderator from {player}.",
}


def state_in(text: str | None) -> State:
    return msgspec.json.decode(text or "{}", type=State)


async def add(
    db: Connection, by: Moderator, plan: Plan, before: State, now_ms: int, *, confirmed: bool
) -> int:
    states = [msgspec.json.encode(state).decode() for state in (before, before | plan.change)]
    action_id: int = await db.fetchval(
        """INSERT INTO actions (at_ms, by_id, by_name, action, aspect, player_id, club_id, match_id,
               report_id, reason, before, after, confirmed)
           VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13) RETURNING id""",
        *(now_ms, *by, plan.action, plan.aspect, plan.player_id, plan.club_id, plan.match_id),
        *(plan.report_id, plan.reason, *states, confirmed),
    )
    return action_id


async def find(db: Connection, action_id: int) -> asyncpg.Record:
    row = await db.fetchrow(f"{_ROWS} WHERE id = $1", action_id) if 0 < action_id < 2**63 else None
    if row is None:
        raise Refusal(404, "unknown_action", "No action has that number.")
    return row


_UNDONE = "UPDATE actions SET undone_ms = $2, undone_by_id = $3, undone_by_name = $4"


async def begin_undo(db: Connection, action_id: int, by: Moderator, now_ms: int) -> bool:
    """Before the log is changed. False if somebody else got there first."""
    query = f"{_UNDONE}, confirmed = false WHERE id = $1 AND undone_ms IS NULL RETURNING true"
    return bool(await db.fetchval(query, action_id, now_ms, *by))


async def abandon_undo(db: Connection, action_id: int, *, confirmed: bool) -> None:
    query = f"{_UNDONE}, confirmed = $5 WHERE id = $1"
    await db.execute(query, action_id, None, None, None, confirmed)


async def note_undone(db: Connection, action_id: int, by: Moderator, now_ms: int) -> None:
    """The report that it closed is open again."""
    await db.execute(f"{_UNDONE}, confirmed = true WHERE id = $1", action_id, now_ms, *by)
    await db.execute("UPDATE reports SET closed_by = NULL WHERE closed_by = $1", action_id)


async def one(db: Connection, action_id: int) -> Action:
    return (await _shown(db, [await find(db, action_id)]))[0]


async def page(db: Connection, cursor: str | None, **about: str | None) -> ActionList:
    """`about` has any of `player_id`, `club_id` and `match_id`."""
    wanted = {column: value for column, value in about.items() if value}
    tests = "".join(f" AND {column} = ${n}" for n, column in enumerate(wanted, 3))
    found = await db.fetch(
        f"{_ROWS} WHERE id < $1{tests} ORDER BY id DESC LIMIT $2",
        *(typed.number_in(cursor) or 2**63 - 1, typed.PAGE_SIZE + 1, *wanted.values()),
    )
    actions = await _shown(db, found[: typed.PAGE_SIZE])
    return ActionList(actions, str(actions[-1].id) if len(found) > len(actions) else None)


async def _shown(db: Connection, rows: list[asyncpg.Record]) -> list[Action]:
    ids = [row[column] for row in rows for column in ("player_id", "by_id", "undone_by_id")]
    players = {each.id: each.name for each in (await files.players(db, ids)).values()}
    clubs = await files.clubs(db, [row["club_id"] for row in rows])

    def who(row: asyncpg.Record, prefix: str) -> str:
        return players.get(row[f"{prefix}by_id"]) or f"{row[f'{prefix}by_name']} (command line)"

    return [
        Action(
            id=row["id"],
            at=to_datetime(row["at_ms"]),
            by=who(row, ""),
            action=row["action"],
            summary=_summary(row, players, clubs[row["club_id"]].name if row["club_id"] else ""),
            reason=row["reason"],
            player_id=row["player_id"],
            club_id=row["club_id"],
            match_id=row["match_id"],
            confirmed=row["confirmed"],
            can_undo=row["can_undo"],
            undone_by=who(row, "undone_") if row["undone_ms"] else None,
            undone_at=to_datetime(row["undone_ms"]) if row["undone_ms"] else None,
        )
        for row in rows
    ]


def _summary(row: asyncpg.Record, players: dict[str, str], club_name: str) -> str:
    player, kind = players.get(row["player_id"]), "the club " if club_name else ""
    old = state_in(row["before"]).get("name")
    # A later release may record an action that this one doesn't know.
    return _SUMMARIES.get(row["action"], row["action"]).format(
        player=player,
        club=kind + club_name,
        subject=player or kind + club_name,
        match=row["match_id"],
        old=kind + (old or player or club_name),
        new=state_in(row["after"]).get("name", "a name that has been erased"),
    )
