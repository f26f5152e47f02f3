"""Players and clubs as moderators see them, and the search for both."""

import re
from collections.abc import Iterable

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.queries import FindMatches, GetMatches
from wordrace_shared.wire.moderation import (
    ClubFile,
    ClubMember,
    ClubPage,
    Found,
    PlayerFile,
    PlayerPage,
)
from wordrace_shared.wire.players import Player
from wordrace_shared.wire.standings import MatchSummary

from ..backend.database import Connection, Database
from ..backend.services import Services
from ..clubs import codes
from ..clubs.moderation import note_reading
from ..clubs.refusals import unknown_club
from ..players import names, spelling
from ..players.accounts import unknown_player
from . import typed

MAX_FOUND = 20

_ID = re.compile(r"(?<![a-z0-9])[a-z0-9]{16,17}(?![a-z0-9])")


async def players(db: Connection, ids: Iterable[str | None]) -> dict[str, PlayerFile]:
    found = await db.fetch(
        """SELECT id, coalesce(name, $2), bot, marked, banned, erased, moderator, name_locked,
               to_timestamp(nullif(created_ms, 0) / 1000) FROM players WHERE id = ANY($1)""",
        *(list(ids), names.FORMER_NAME),
    )
    return {row["id"]: PlayerFile(*row) for row in found}


async def clubs(db: Connection, ids: Iterable[str | None]) -> dict[str, ClubFile]:
    found = await db.fetch(
        """SELECT id, coalesce(name, 'Former club'), public,
               (SELECT count(*) FROM club_members WHERE club_id = id), shut, name IS NULL,
               name_locked
           FROM clubs WHERE id = ANY($1)""",
        list(ids),
    )
    return {row["id"]: ClubFile(*row) for row in found}


async def fill_names(database: Database, unnamed: list[Player]) -> None:
    """Unlike everyone else, a moderator is shown a banned player's name."""
    async with database.connection() as db:
        found = await players(db, {player.id for player in unnamed})
    known = names.HOUSE_BOT_NAMES | {each.id: each.name for each in found.values()}
    for player in unnamed:
        player.name = known.get(player.id, names.FORMER_NAME)


async def _named(database: Database, matches: list[MatchSummary]) -> list[MatchSummary]:
    seated = [seat.player for match in matches for seat in match.seats]
    await fill_names(database, seated + [p for m in matches for p in (*m.invited, *m.declined)])
    return matches


async def player_page(database: Database, services: Services, player_id: str) -> PlayerPage:
    async with database.connection() as db:
        player = (await players(db, [player_id])).get(player_id)
    if player is None:
        raise unknown_player()
    matches = (await services.ask(GetMatches(player_id, own=True, tidy=True))).matches
    async with database.connection() as db:
        in_clubs = await clubs(db, {match.club_id for match in matches})
    public = {None, *(club.id for club in in_clubs.values() if club.public)}
    return PlayerPage(player, await _named(database, [m for m in matches if m.club_id in public]))


async def club_page(db: Connection, club_id: str, moderator_id: str, now_ms: int) -> ClubPage:
    club = (await clubs(db, [club_id])).get(club_id)
    if club is None:
        raise unknown_club()
    await note_reading(db, club_id, moderator_id, now_ms)
    query = "SELECT player_id, role FROM club_members WHERE club_id = $1 ORDER BY number"
    roles = await db.fetch(query, club_id)
    members = await players(db, [player_id for player_id, _ in roles])
    return ClubPage(club, [ClubMember(members[player_id], role) for player_id, role in roles])


async def search(database: Database, services: Services, raw: str) -> Found:
    """By any part of a name, an id, a club's code, or a link that has one of those."""
    text = spelling.tidy(typed.reason(raw))
    if not text:
        raise Refusal(400, "bad_request", "Give a name, an id, a club's code or a link.")
    ids, key = _ID.findall(text.lower())[:MAX_FOUND], names.keyed(text).caseless_key
    async with database.connection() as db:
        player_rows = await db.fetch(
            """SELECT id FROM players
               WHERE id = ANY($1) OR ($2 <> '' AND strpos(caseless_key, $2) > 0)
               ORDER BY id = ANY($1) DESC, strpos(caseless_key, $2), length(name), name LIMIT $3""",
            *(ids, key, MAX_FOUND),
        )
        club_rows = await db.fetch(
            """SELECT id FROM clubs
               WHERE id = ANY($1) OR code = $2 OR strpos(lower(name), lower($3)) > 0
               ORDER BY code = $2 IS TRUE DESC, length(name), name, id LIMIT $4""",
            *(ids, codes.code_in(text), text, MAX_FOUND),
        )
        player_ids, club_ids = [r["id"] for r in player_rows], [r["id"] for r in club_rows]
        people, groups = await players(db, player_ids), await clubs(db, club_ids)
    matches = (await services.ask(FindMatches(tuple(ids)))).matches if ids else []
    return Found(
        [people[each] for each in player_ids],
        [groups[each] for each in club_ids],
        await _named(database, matches),
    )
