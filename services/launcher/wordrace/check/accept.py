"""`--accept-loss`: the host gives up what is lost, and the service goes on with what is left."""

import asyncpg

from wordrace.backup import messages, player_rows
from wordrace.check import players, state
from wordrace_game.deadlines.stored_reminders import Reminders
from wordrace_game.hosting.tournament_store import tournament_key
from wordrace_leaderboard.database import SCHEMA
from wordrace_leaderboard.ingest import accepted
from wordrace_leaderboard.projections.writer import decode_match, decode_tournament
from wordrace_leaderboard.rebuild.command import rebuild
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.games import GAMES
from wordrace_shared.nats.bus import Bus
from wordrace_shared.runtime.clock import system_clock
from wordrace_shared.runtime.settings import Settings
from wordrace_shared.runtime.tasks import Tasks

# A log that lost entries, or was saved before the players were, may lack their latest ban, unban or
# erasure, and what followed in tournaments and clubs. A gateway carries the marked ones into it,
# and each aggregate ignores what it has heard before.
MARK_UNLOGGED = f"""
UPDATE gateway.players SET log_behind = true
WHERE (banned OR erased) <> (id IN (SELECT player_id FROM {SCHEMA}.hidden));
UPDATE gateway.tournament_entries SET behind_order = last_order WHERE last_order > entered_ms;
UPDATE gateway.clubs SET agenda_behind = true WHERE name IS NULL
"""
MARK_UNLOGGED_MODERATION = f"""
UPDATE gateway.players SET mark_behind = true
WHERE marked <> (id IN (SELECT player_id FROM {SCHEMA}.marks WHERE bot));
UPDATE gateway.clubs SET agenda_behind = true WHERE shut
"""
OPEN_MATCHES = f"""
SELECT state FROM {SCHEMA}.matches WHERE id IN (SELECT match_id FROM {SCHEMA}.seats WHERE open)
"""
UNFINISHED_TOURNAMENTS = f"SELECT state FROM {SCHEMA}.tournaments WHERE finished_ms IS NULL"


async def accept_losses(settings: Settings, *, wake: bool = True) -> int:
    """Rebuilds, and returns how many events that read. Running it again does no harm.

    Unless nothing can have been lost, `wake` what is open, since it may have lost its deadline.
    """
    events = await rebuild(settings, accept_loss=True)
    async with (
        messages.connected(settings.nats_url) as bus,
        player_rows.connected(settings.database_url) as database,
    ):
        await accepted.write(database, {subjects.STATE_STREAM: (await state.read(bus)).found})
        await players.accept_lost(database)
        if await accepted.has_table(database, "gateway.clubs"):
            await database.execute(MARK_UNLOGGED)
        if await accepted.has_table(database, "gateway.actions"):
            await database.execute(MARK_UNLOGGED_MODERATION)
        if wake:
            await _wake_the_open(bus, database)
    return events


async def accept_lost_half(settings: Settings) -> None:
    """For `serve`. If it is the log that is gone, the tables stay until the host rebuilds them."""
    async with messages.connected(settings.nats_url) as bus:
        has_log = await messages.partitions(bus)
    if has_log:
        await accept_losses(settings, wake=False)


async def _wake_the_open(bus: Bus, database: asyncpg.Connection) -> None:
    """A worker that finds a reminder overdue ends the match, or sets the right reminder."""

    async def wake(key: str) -> None:
        reminders = Reminders(bus, system_clock, Tasks())
        if not await reminders.exists(key):
            await reminders.add(key, due_ms=0, version=0)

    async with database.transaction(readonly=True):
        async for (stored,) in database.cursor(OPEN_MATCHES):
            match = decode_match(stored)
            untimed = match.mode == "endless" or (
                match.mode == "daily" and GAMES[match.game].archive
            )
            if not (untimed or match.stopped):
                await wake(match.id)
        async for (stored,) in database.cursor(UNFINISHED_TOURNAMENTS):
            if not (tournament := decode_tournament(stored)).over:
                await wake(tournament_key(tournament.id))
