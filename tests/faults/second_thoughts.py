"""Players and a host who keep changing their minds, so that a command which acts late shows."""

import asyncio
import contextlib

import asyncpg

from tests.faults.checks import events_of
from tests.gateway.host import run_admin
from wordrace.client import Unavailable
from wordrace_shared.contracts.dates import to_ms
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.events import Joined, PlayerHidden
from wordrace_shared.wire.matches import Match, QuickMatch

# Game, level, and whether for a registered bot. No racer seeks here, so each seeker is alone.
POOLS = (
    ("suit_spell", None, False),
    ("suit_spell", None, True),
    *(("unsaid", level, True) for level in ("easy", "hard", "impossible")),
)
MAX_REST_S = 4


async def seek_and_withdraw(client, player_id, pool, history, stack):
    began_ms = to_ms(stack.now())
    waiting = await client._ask("POST", "/quick-match", Match, QuickMatch(*pool[:2]))
    await client.withdraw(waiting.id)
    history.seeking[player_id].append((began_ms, to_ms(stack.now())))


async def keep_seeking(enough, client, player_id, pool, history, stack, dice):
    while not enough.is_set():
        await seek_and_withdraw(client, player_id, pool, history, stack)
        await _rest(enough, dice)


async def keep_banning(enough, client, stack, dice):
    """Each player is banned once and let back, so no later order hides a ban that came late."""
    while not enough.is_set():
        with contextlib.suppress(Unavailable, Refusal):
            player = await client.register()
            await run_admin(stack, "ban", player.id)
            await run_admin(stack, "unban", player.id)
        await asyncio.sleep(dice.uniform(0, 0.5))


async def _rest(enough, dice):
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(enough.wait(), dice.uniform(0, MAX_REST_S))


def nobody_is_seated_in_their_absence(history, matches):
    for match_id, entries in matches.items():
        for entry in entries:
            for joined in events_of([entry], Joined):
                spans = history.seeking.get(joined.player_id)
                if spans and not any(began <= entry.at_ms <= ended for began, ended in spans):
                    yield f"{match_id}: {joined.player_id} was seated after they had withdrawn"


async def read_bans(database_url):
    """Whether each player should be hidden, or None while the log is owed a ban or a removal."""
    database = await asyncpg.connect(database_url)
    try:
        rows = await database.fetch("SELECT id, banned OR erased, log_behind FROM gateway.players")
        owed = await database.fetchval("SELECT count(behind_order) FROM gateway.tournament_entries")
    finally:
        await database.close()
    return None if owed or any(row[2] for row in rows) else {row[0]: row[1] for row in rows}


def the_log_has_the_last_word_on_bans(bans, entries_by_key):
    logged = {
        event.player_id: event.hidden
        for entries in entries_by_key.values()
        for event in events_of(entries, PlayerHidden)
    }
    for player_id, hidden in bans.items():
        if logged.get(player_id, False) != hidden:
            yield f"{player_id} is {'' if hidden else 'not '}banned, and the log says otherwise"
