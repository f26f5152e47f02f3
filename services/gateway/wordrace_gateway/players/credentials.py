"""Who holds a token. PostgreSQL decides whenever it can be reached."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.runtime.recent import Recent

from ..backend.database import Database, DatabaseAway
from . import tokens

# A change is announced to every gateway. This bounds the harm of an announcement that is lost.
_TRUST_S = 30
_MAX_REMEMBERED = 100_000
_HOLDERS = """SELECT hash, id, bot, banned FROM credentials JOIN players ON id = player_id
              WHERE hash = ANY($1)"""


class Caller(NamedTuple):
    id: str
    credential: bytes
    bot: bool = False
    banned: bool = False


def unauthorized() -> Refusal:
    detail = "Send a valid token. POST /api/v1/players makes a new player, and gives you theirs."
    return Refusal(401, "unauthorized", detail)


def banned() -> Refusal:
    return Refusal(403, "banned", "This player is banned. Ask whoever hosts this site.")


class Credentials:
    def __init__(self, database: Database) -> None:
        self.signing_key: bytes | None = None
        self._database = database
        self._checked: Recent[bytes, tuple[Caller, float]] = Recent(_MAX_REMEMBERED)
        self._ended: Recent[bytes, bool] = Recent(_MAX_REMEMBERED)
        self._banned: Recent[str, bool] = Recent(_MAX_REMEMBERED)
        self._changed_at_s: Recent[str, float] = Recent(_MAX_REMEMBERED)

    async def holder(self, token: str, *, racing: bool) -> Caller | None:
        """`racing` is playing or watching an existing match, which outlasts the database."""
        if not tokens.is_token(token):
            return None
        digest = tokens.token_hash(token)
        if self._ended.get(digest):
            return None
        # A remembered ban is checked again, as it may have been lifted at another gateway.
        if (known := self._checked.get(digest)) and not known[0].banned:
            caller, at_s = known
            if at_s > max(time.monotonic() - _TRUST_S, self._changed_at_s.get(caller.id) or 0):
                return caller
        try:
            return (await self.check([digest], promptly=racing)).get(digest)
        except DatabaseAway:
            if not racing or self.signing_key is None:
                raise
            player_id = tokens.signed_player(self.signing_key, token)
            if player_id is None:
                return None
            return Caller(player_id, digest, banned=bool(self._banned.get(player_id)))

    async def check(self, digests: list[bytes], *, promptly: bool = True) -> dict[bytes, Caller]:
        """The holders of those credentials that still stand."""
        asked_at_s = time.monotonic()
        fetch = self._database.fetch_promptly if promptly else self._database.fetch
        holders = {
            row["hash"]: Caller(row["id"], row["hash"], row["bot"], row["banned"])
            for row in await fetch(_HOLDERS, digests)
        }
        for digest in digests:
            if caller := holders.get(digest):
                self._checked.put(digest, (caller, asked_at_s))
                self._note_ban(caller.id, caller.banned)
            elif self._checked.get(digest):
                self._end(digest)
        return holders

    def forget(self, player_id: str, ended: Iterable[bytes], is_banned: bool | None) -> None:
        self._changed_at_s.put(player_id, time.monotonic())
        for digest in ended:
            self._end(digest)
        if is_banned is not None:
            self._note_ban(player_id, is_banned)

    def _end(self, digest: bytes) -> None:
        self._checked.drop(digest)
        self._ended.put(digest, True)

    def _note_ban(self, player_id: str, is_banned: bool) -> None:
        if is_banned:
            self._banned.put(player_id, True)
        else:
            self._banned.drop(player_id)
