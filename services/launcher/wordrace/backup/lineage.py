"""The id of a rotating set, which stays the same only while each backup holds all of the last."""

import hmac

from wordrace.backup import messages, player_rows
from wordrace_game.installation.secret import SECRET_KEY
from wordrace_leaderboard.ingest import accepted
from wordrace_shared.log.upkeep import last_state
from wordrace_shared.runtime.settings import Settings

# No row says when the players' tables were made, but a new server or a new table changes these.
_PLAYERS_MADE = f"""
SELECT system_identifier, to_regclass('{player_rows.SCHEMA}.players')::oid FROM pg_control_system()
"""


async def lineage(settings: Settings, maker: str) -> str:
    """A new log, a new database, a restore and an accepted loss each change it.

    `maker` keeps two sets of one installation apart.
    """
    async with (
        messages.connected(settings.nats_url) as bus,
        player_rows.connected(settings.database_url) as database,
    ):
        secret = await last_state(bus, SECRET_KEY)
        made = tuple((await database.fetch(_PLAYERS_MADE))[0])
        given_up = sorted((name, *each) for name, each in (await accepted.read(database)).items())
    return hmac.digest(secret or b"", repr((maker, made, given_up)).encode(), "sha256").hex()[:8]
