"""A club as the site's moderators read it. Every reading is recorded before anything is shown."""

from collections.abc import Mapping

from wordrace_shared.contracts.dates import to_datetime
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.queries import GetPastTournaments
from wordrace_shared.contracts.tournament_commands import GetAgenda, LookAtTournament
from wordrace_shared.wire.tournaments import TournamentSummary

from ..backend.database import Connection, Database
from ..backend.services import Services
from . import codes, rows
from .rows import ClubRow

_MAX_LISTED = 20
_ONE_VISIT_MS = 600_000


async def find(db: Connection, code_or_id: str) -> ClubRow:
    club = await rows.even_shut(db, code_or_id, codes.code_in(code_or_id))
    if club is None:
        raise Refusal(404, "unknown_club", f"No club has the code or id {code_or_id!r}.")
    return club


async def note_reading(db: Connection, club_id: str, moderator_id: str, now_ms: int) -> None:
    """One visit in the browser is many requests, and is recorded once."""
    await db.execute(
        """INSERT INTO club_readings SELECT $1, $2, $3 WHERE NOT EXISTS (
               SELECT FROM club_readings WHERE club_id = $1 AND read_ms > $4 AND moderator = $3)""",
        *(club_id, now_ms, moderator_id, now_ms - _ONE_VISIT_MS),
    )


async def read(
    database: Database, services: Services, code_or_id: str, moderator: str, now_ms: int
) -> str:
    async with database.transaction() as db:
        club = await find(db, code_or_id)
        query = "INSERT INTO club_readings VALUES ($1, $2, $3)"
        await db.execute(query, club.id, now_ms, moderator)
        sections = {"Members": await _members(db, club.id)}
        readings = await _readings(db, club.id)
        shut = await db.fetchval("SELECT shut FROM clubs WHERE id = $1", club.id)
    try:
        sections |= await _tournaments(database, services, club.id)
    except Refusal as refusal:
        sections["Tournaments"] = [refusal.detail]
    sections["Readings by moderators, latest first"] = readings
    kind = ("public" if club.public else "private") + (", closed" if club.closed else "")
    kind += ", closed by moderators" if shut else ""
    lines = [f"{club.name} ({club.id}): {kind}, code {club.code}, season {club.season}"]
    return "\n".join(lines + as_sections(sections))


def as_sections(sections: Mapping[str, list[str]]) -> list[str]:
    lines = []
    for title, items in sections.items():
        lines += ["", f"{title}:", *(f"  {item}" for item in items or ["none"])]
    return lines


async def _members(db: Connection, club_id: str) -> list[str]:
    members = await db.fetch(
        """SELECT p.id, p.name, p.banned, m.role, h.number IS NOT NULL AS hidden
           FROM club_members m JOIN players p ON p.id = m.player_id
               LEFT JOIN club_hidden_names h USING (club_id, player_id)
           WHERE m.club_id = $1 ORDER BY m.number""",
        club_id,
    )
    return [
        f"{each['id']}  {each['role']:6}  {each['name']}"
        + "".join(f" [{flag}]" for flag in ("banned", "hidden") if each[flag])
        for each in members
    ]


async def _readings(db: Connection, club_id: str) -> list[str]:
    readings = await db.fetch(
        """SELECT read_ms, coalesce(name || ' (' || id || ')', r.moderator),
               count(*) OVER () AS total
           FROM club_readings r LEFT JOIN players ON id = r.moderator
           WHERE club_id = $1 ORDER BY read_ms DESC LIMIT $2""",
        *(club_id, _MAX_LISTED),
    )
    lines = [f"{to_datetime(at_ms):%Y-%m-%d %H:%M:%S} UTC  {who}" for at_ms, who, _ in readings]
    earlier = readings[0]["total"] - len(readings)
    return lines + ([f"and {earlier} earlier"] if earlier else [])


async def _tournaments(
    database: Database, services: Services, club_id: str
) -> dict[str, list[str]]:
    agenda = await services.ask(GetAgenda(club_id))
    past = (await services.ask(GetPastTournaments(club_id, _MAX_LISTED))).tournaments
    sections = {"Tournaments": [_line(each) for each in (*agenda.tournaments, *past)]}
    under_way = (each.id for each in agenda.tournaments if each.round)
    if latest := next(under_way, agenda.last_tournament_id):
        standings = (await services.ask(LookAtTournament(latest, None))).standings
        query = "SELECT id, name FROM players WHERE id = ANY($1)"
        found = await database.fetch(query, [each.player.id for each in standings])
        names = {row["id"]: row["name"] for row in found}
        sections[f"Standings of {latest}"] = [
            f"{each.rank:3}  {each.points:4} points  {each.player.id}  "
            + (names.get(each.player.id) or "")
            for each in standings
        ]
    return sections


def _line(summary: TournamentSummary) -> str:
    when = summary.ended_at or summary.starts_at or summary.created_at
    return (
        f"{summary.id}  {when:%Y-%m-%d %H:%M} UTC  {summary.status}, "
        f"round {summary.round} of {len(summary.rounds)}, {summary.players} players"
    )
