"""The one place that says who may read or change a club, a tournament or a round.

Routes, sockets and link previews all ask here. Whoever may not read a thing is given the very
refusal that they would get if it did not exist.
"""

from collections.abc import Callable
from typing import NamedTuple

from wordrace_shared.contracts.errors import Refusal, unknown_match, unknown_tournament
from wordrace_shared.contracts.ids import is_id, is_round_id
from wordrace_shared.contracts.tournament_commands import (
    GetRoundScope,
    GetTournamentScope,
    LookAtTournament,
    Scope,
)
from wordrace_shared.runtime.recent import Recent
from wordrace_shared.wire.clubs import Role

from ..backend.database import Database, DatabaseAway
from ..backend.services import Services
from . import codes, moderation, rows
from .cache import ClubCache
from .refusals import club_shut, not_host, not_member, not_owner, unknown_club
from .rows import ClubRow

_MAX_SCOPES = 50_000
_RANKS: dict[Role | None, int] = {None: 0, "member": 1, "host": 2, "owner": 3}
_TOO_LOW: dict[Role, Callable[[], Refusal]] = {
    "member": not_member,
    "host": not_host,
    "owner": not_owner,
}


class Claim(NamedTuple):
    """What a request offers. A banned player offers no id, and a write offers no key."""

    player_id: str | None = None
    key: str | None = None


class Grant(NamedTuple):
    """Leave to read, as `player_id` sees things. With a `key` that is always as a spectator."""

    club_id: str
    public: bool
    player_id: str | None
    key: str | None = None


def require(
    club: ClubRow | None, least: Role, unknown: Callable[[], Refusal] = unknown_club
) -> ClubRow:
    """For a write: the club, if the player whom it was read for has at least this role."""
    if club is None or not (club.role or club.public):
        raise unknown()
    if _RANKS[club.role] < _RANKS[least]:
        raise _TOO_LOW[least]()
    return club


def is_host(club: ClubRow) -> bool:
    return _RANKS[club.role] >= _RANKS["host"]


class ClubView(NamedTuple):
    """A club that its reader may read. By the screen key, they have no role in it."""

    club: ClubRow
    by_key: bool = False

    @property
    def code(self) -> str | None:
        return None if self.by_key else self.club.code

    @property
    def screen_key(self) -> str | None:
        return self.club.screen_key if is_host(self.club) else None


def view_of(club: ClubRow | None, key: str | None) -> ClubView | None:
    if club and key and codes.is_key(key, club.screen_key):
        return ClubView(club._replace(role=None), by_key=True)
    return ClubView(club) if club and (club.role or club.public) else None


class Access:
    def __init__(self, database: Database, services: Services, cache: ClubCache) -> None:
        self._database, self._services, self._cache = database, services, cache
        self._scopes: Recent[tuple[type, str], Scope] = Recent(_MAX_SCOPES)

    async def club(self, club_id: str, claim: Claim) -> ClubView:
        async with self._database.connection() as db:
            view = view_of(await rows.by_id(db, club_id, claim.player_id), claim.key)
            if view is None:
                shut = view_of(await rows.even_shut(db, club_id, None, claim.player_id), claim.key)
                raise club_shut() if shut else unknown_club()
        return view

    async def club_socket(self, club_id: str, claim: Claim) -> Grant:
        club, by_key = await self.club(club_id, claim)
        if by_key:
            return Grant(club_id, club.public, None, claim.key)
        return Grant(club_id, club.public, claim.player_id)

    async def tournament(self, tournament_id: str, claim: Claim) -> Grant:
        return await self._admit(await self.scope(tournament_id), claim, unknown_tournament)

    async def match(self, match_id: str, claim: Claim) -> Grant | None:
        """None is for a match that is no round, which anyone who has its id may read."""
        if not is_id(match_id):
            raise unknown_match()
        if not is_round_id(match_id):
            return None
        scope = await self._ask_scope(GetRoundScope(match_id), unknown_match)
        return await self._admit(scope, claim, unknown_match)

    async def match_to_read(self, match_id: str, claim: Claim, now_ms: int) -> Grant | None:
        """Like `match`, but a moderator may read any club's round, which is recorded."""
        try:
            return await self.match(match_id, claim)
        except Refusal as refusal:
            if refusal.status >= 500 or claim.player_id is None or not is_round_id(match_id):
                raise
            query = "SELECT FROM players WHERE id = $1 AND moderator"
            if self._database.away or not await self._database.fetch(query, claim.player_id):
                raise
        scope = await self._ask_scope(GetRoundScope(match_id), unknown_match)
        async with self._database.connection() as db:
            await moderation.note_reading(db, scope.club_id, claim.player_id, now_ms)
        return Grant(scope.club_id, scope.public, None)

    async def in_club(self, club_id: str, player_id: str, least: Role) -> ClubRow:
        """For a write that needs no lock on the club."""
        async with self._database.connection() as db:
            return require(await rows.by_id(db, club_id, player_id), least)

    async def in_tournament(self, tournament_id: str, player_id: str, least: Role) -> ClubRow:
        club_id = (await self.scope(tournament_id)).club_id
        async with self._database.connection() as db:
            return require(await rows.by_id(db, club_id, player_id), least, unknown_tournament)

    async def as_member(self, tournament_id: str, player_id: str) -> Scope:
        """Like `in_tournament` for any member, but from memory, since a whole room may ask."""
        scope = await self.scope(tournament_id)
        if not await self._cache.has_member(scope.club_id, player_id):
            raise not_member() if scope.public else unknown_tournament()
        if not await self._cache.is_open(scope.club_id):
            raise club_shut()
        return scope

    async def lapsed(self, club_id: str, grants: set[Grant]) -> set[Grant]:
        """Those of a private club's grants that no longer hold."""
        player_ids = [grant.player_id for grant in grants if grant.player_id]
        members = await self._cache.members_among(club_id, player_ids) if player_ids else set()
        key = (await self._cache.facts(club_id)).screen_key
        return {
            grant
            for grant in grants
            if not (codes.is_key(grant.key, key) if grant.key else grant.player_id in members)
        }

    async def readable_clubs(self, club_ids: list[str], player_id: str) -> set[str]:
        found = await self._database.fetch(
            """SELECT id FROM clubs WHERE id = ANY($1) AND (public OR EXISTS (
                   SELECT FROM club_members WHERE club_id = id AND player_id = $2))""",
            *(club_ids, player_id),
        )
        return {row["id"] for row in found}

    async def scope(self, tournament_id: str) -> Scope:
        if not is_id(tournament_id):
            raise unknown_tournament()
        return await self._ask_scope(GetTournamentScope(tournament_id), unknown_tournament)

    async def _ask_scope(
        self, question: GetRoundScope | GetTournamentScope, unknown: Callable[[], Refusal]
    ) -> Scope:
        about = (type(question), question.key)
        try:
            scope = self._scopes.get(about) or await self._services.ask(question)
        except Refusal as refusal:
            raise (unknown() if refusal.status == 404 else refusal) from None
        self._scopes.put(about, scope)
        return scope

    async def _admit(self, scope: Scope, claim: Claim, unknown: Callable[[], Refusal]) -> Grant:
        club_id, (player_id, key) = scope.club_id, claim
        try:
            if self._database.away:
                raise DatabaseAway
            by_key = bool(key) and await self._cache.has_key(club_id, key or "")
            allowed = (
                by_key
                or scope.public
                or (player_id is not None and await self._cache.has_member(club_id, player_id))
            )
            shut = allowed and not await self._cache.is_open(club_id)
        except Refusal:
            if not (scope.public or await self._plays_in(scope, player_id)):
                raise
            # A key that can't be checked may be right, so its holder is shown a spectator's view.
            return Grant(club_id, scope.public, None if key else player_id, key)
        if not allowed:
            raise unknown()
        if shut:
            raise club_shut()
        if by_key:
            return Grant(club_id, scope.public, None, key)
        return Grant(club_id, scope.public, player_id)

    async def _plays_in(self, scope: Scope, player_id: str | None) -> bool:
        """Without PostgreSQL, the log is all that can vouch for anyone."""
        if player_id is None:
            return False
        if scope.player_id is not None:
            return scope.player_id == player_id
        look = LookAtTournament(scope.tournament_id, player_id)
        tournament = await self._services.ask(look)
        return any(standing.player.id == player_id for standing in tournament.standings)
