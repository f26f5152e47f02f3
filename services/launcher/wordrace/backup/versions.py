"""Whether starting this release would change stored data in a way that the last one can't read."""

from importlib.resources import files
from pathlib import Path

import msgspec

from wordrace.backup import messages, player_rows
from wordrace_shared.contracts import formats
from wordrace_shared.log.upkeep import last_state
from wordrace_shared.postgres.migrations import revisions, stored_revision
from wordrace_shared.runtime.settings import Settings

SCHEMAS = ("gateway", "leaderboard")


async def upgrade_from(settings: Settings) -> str:
    """The stored versions, as a label, if a migration or a switching on is to come. Else ""."""
    async with (
        messages.connected(settings.nats_url) as bus,
        player_rows.connected(settings.database_url) as database,
    ):
        if not await messages.log_states(bus):
            return ""
        stored = {schema: await stored_revision(database, schema) for schema in SCHEMAS}
        said = await last_state(bus, formats.SWITCH_KEY)
    switched = msgspec.json.decode(said, type=formats.Formats) if said else formats.FIRST
    migrating = any(
        revision and revision < max(revisions(Path(str(files(f"wordrace_{schema}")), "migrations")))
        for schema, revision in stored.items()
    )
    if not migrating and switched.covers(formats.NEWEST):
        return ""
    numbers = [int(revision or 0) for revision in stored.values()]
    return ".".join(map(str, [*numbers, switched.rules, switched.events]))
