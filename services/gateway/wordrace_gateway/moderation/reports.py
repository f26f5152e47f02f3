"""Players' reports, and the queue of those that are open."""

from typing import NamedTuple

from wordrace_shared.contracts.dates import to_datetime
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.wire.moderation import Report, ReportList

from ..backend.database import Connection
from ..limits import MAX_OPEN_REPORTS
from ..players import accounts
from . import files, typed

# Banning whoever floods the queue clears it of their reports.
_OPEN = "FROM reports r JOIN players p ON p.id = reporter_id WHERE closed_by IS NULL AND NOT banned"


class Complaint(NamedTuple):
    reporter_id: str
    player_id: str | None
    club_id: str | None
    match_id: str | None
    reason: str


async def file(db: Connection, complaint: Complaint, now_ms: int) -> str:
    """Returns the report's id. Sending one again while it is open gives the same."""
    await accounts.lock(db, complaint.reporter_id, lightly=True)
    own = await db.fetch(
        f"SELECT id, {', '.join(Complaint._fields)} FROM reports "
        "WHERE reporter_id = $1 AND closed_by IS NULL",
        complaint.reporter_id,
    )
    for report_id, *said in own:
        if tuple(said) == complaint:
            return str(report_id)
    if len(own) >= MAX_OPEN_REPORTS:
        detail = f"You have {MAX_OPEN_REPORTS} reports waiting. Let the moderators catch up first."
        raise Refusal(429, "too_many_reports", detail)
    # The lock keeps an erasure from missing the copy of the name.
    table = "players" if complaint.player_id else "clubs"
    query = f"SELECT name FROM {table} WHERE id = $1 FOR KEY SHARE"
    if (name := await db.fetchval(query, complaint.player_id or complaint.club_id)) is None:
        raise accounts.unknown_player()
    await db.execute(
        f"""INSERT INTO reports (id, at_ms, name, {", ".join(Complaint._fields)})
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8)""",
        *(report_id := new_id(), now_ms, name, *complaint),
    )
    return str(report_id)


async def queue(db: Connection, cursor: str | None) -> ReportList:
    found = await db.fetch(
        f"SELECT r.* {_OPEN} AND number > $1 ORDER BY number LIMIT $2",
        *(typed.number_in(cursor) or 0, typed.PAGE_SIZE + 1),
    )
    page = found[: typed.PAGE_SIZE]
    players = await files.players(db, [r[k] for r in page for k in ("reporter_id", "player_id")])
    clubs = await files.clubs(db, [row["club_id"] for row in page])
    reports = [
        Report(
            id=row["id"],
            at=to_datetime(row["at_ms"]),
            reporter=players[row["reporter_id"]],
            reason=row["reason"],
            name=row["name"],
            player=players.get(row["player_id"]),
            club=clubs.get(row["club_id"]),
            match_id=row["match_id"],
        )
        for row in page
    ]
    next_cursor = str(page[-1]["number"]) if len(found) > len(page) else None
    return ReportList(reports, await db.fetchval(f"SELECT count(*) {_OPEN}"), next_cursor)
