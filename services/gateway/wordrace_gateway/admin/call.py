"""One run of a command: who is running it, and what its arguments name."""

import argparse
import getpass
import os
from collections.abc import Awaitable, Callable
from typing import NamedTuple

import msgspec

from wordrace_shared.contracts.errors import Refusal, unknown_match
from wordrace_shared.contracts.ids import is_id
from wordrace_shared.runtime.clock import system_clock

from ..backend import peers
from ..backend.database import Database
from ..backend.services import Services
from ..clubs import moderation
from ..moderation.desk import Desk
from ..moderation.moderators import Moderator
from ..players import names

_MAX_MODERATOR_CHARS = 100


class Call(NamedTuple):
    args: argparse.Namespace
    database: Database
    services: Services

    @property
    def desk(self) -> Desk:
        def post(subject: str) -> Callable[[object], None]:
            return lambda change: self.services.bus.post(subject, msgspec.json.encode(change))

        return Desk(
            self.database, self.services, system_clock, post(peers.PLAYERS), post(peers.CLUBS)
        )

    @property
    def by(self) -> Moderator:
        name = _user_name() if self.args.by is None else self.args.by.strip()
        if not (0 < len(name) <= _MAX_MODERATOR_CHARS and name.isprintable()):
            detail = f"Give --by a name of 1 to {_MAX_MODERATOR_CHARS} printable characters."
            raise Refusal(400, "bad_name", detail)
        return Moderator(name=name)

    @property
    def match_id(self) -> str:
        if not is_id(self.args.match):
            raise unknown_match()
        return str(self.args.match)

    async def player(self) -> tuple[str, str]:
        """The player's id, and how to speak of them."""
        text = self.args.player.encode(errors="replace").decode().replace("\0", "")
        found = await self.database.fetch(
            """SELECT id, name FROM players WHERE NOT erased AND (id = $1 OR caseless_key = $2)
               ORDER BY id = $1 DESC LIMIT 1""",
            *(text, names.keyed(text).caseless_key),
        )
        if not found:
            raise Refusal(404, "unknown_player", f"No player has the id or name {text!r}.")
        ((player_id, name),) = found
        return player_id, f"{name} ({player_id})"

    async def club_id(self) -> str:
        async with self.database.connection() as db:
            return (await moderation.find(db, self.args.club)).id


Perform = Callable[[Call], Awaitable[str]]


def _user_name() -> str:
    try:
        return os.environ.get("SUDO_USER") or getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return f"user {os.getuid()}"
