"""Checks the state stream, from which nothing is ever deleted either."""

from collections.abc import Callable
from typing import NamedTuple

import asyncpg
import msgspec

from wordrace.backup import messages
from wordrace_game.installation.secret import SECRET_IS_LOST, SECRET_KEY
from wordrace_game.lobby.seek_pointers import Pointer
from wordrace_leaderboard.ingest import accepted
from wordrace_leaderboard.ingest.accepted import Accepted
from wordrace_shared.contracts import formats, subjects
from wordrace_shared.contracts.condition import (
    CHECK_FAILED_KEY,
    LAST_BACKUP_KEY,
    LastBackup,
    Trouble,
)
from wordrace_shared.contracts.losses import DATA_LOST, SECRET_LOST, SECRET_LOST_KEY, counted
from wordrace_shared.contracts.subjects import STATE_STREAM
from wordrace_shared.log.jetstream import key_of
from wordrace_shared.nats import streams
from wordrace_shared.nats.bus import Bus

SECRET_BYTES = 32
POINTER_PREFIX = "seek"


class Reading(NamedTuple):
    values: int
    found: Accepted


async def find_losses(bus: Bus, database: asyncpg.Connection) -> list[Trouble]:
    known, troubles = await _accepted(database), []
    played = any(state.messages for state in (await messages.log_states(bus)).values())
    if await streams.info(bus, STATE_STREAM) is None:
        return [Trouble(SECRET_LOST, SECRET_IS_LOST)] if played else []
    noted = await streams.last(bus, STATE_STREAM, subjects.state(SECRET_LOST_KEY))
    secret = await streams.last(bus, STATE_STREAM, subjects.state(SECRET_KEY))
    if (played and not secret) or (noted and noted.sequence > known.through):
        troubles.append(Trouble(SECRET_LOST, SECRET_IS_LOST))
    state = await messages.state(bus, STATE_STREAM)
    if (gone := state.last_seq - state.messages - known.gone) > 0:
        troubles.append(_lost(gone))
    return troubles


async def find_unread(bus: Bus, database: asyncpg.Connection, reading: Reading) -> Trouble | None:
    """The values that NATS still counts, and whose loss `find_losses` can't see."""
    if not reading.found.gone:
        return None
    state = await messages.state(bus, STATE_STREAM)
    counted_lost = max(state.last_seq - state.messages, (await _accepted(database)).gone)
    return _lost(reading.found.gone - counted_lost) if reading.found.gone > counted_lost else None


async def read(bus: Bus, complain: Callable[[str, str], None] = lambda *_: None) -> Reading:
    """`complain` is given the key of each standing value that doesn't hold, and the reason."""
    found = await streams.info(bus, STATE_STREAM)
    values, last_seq = 0, found.state.last_seq if found else 0
    async for stored in messages.read_stored(bus, STATE_STREAM, last_seq):
        values += 1
        fault = _fault(key_of(stored), stored.data)
        if fault and await streams.last(bus, STATE_STREAM, stored.subject) == stored:
            complain(key_of(stored), fault)
    return Reading(values, Accepted(last_seq, last_seq - values))


async def _accepted(database: asyncpg.Connection) -> Accepted:
    return (await accepted.read(database)).get(STATE_STREAM, Accepted())


def _lost(count: int) -> Trouble:
    return Trouble(
        DATA_LOST,
        f"Data is lost: {counted(count, 'value', 'values')} from {STATE_STREAM}, which holds the "
        "server's secret, what has been switched on, and each player's last quick match.",
    )


def _fault(key: str, data: bytes) -> str | None:
    """It never quotes the value, which may be the secret."""
    try:
        if key == SECRET_KEY:
            if len(bytes.fromhex(data.decode())) != SECRET_BYTES:
                return "it has the wrong length"
        elif key == formats.SWITCH_KEY:
            if not formats.NEWEST.covers(on := msgspec.json.decode(data, type=formats.Formats)):
                return f"{on} are switched on, which takes a later release"
        elif key == LAST_BACKUP_KEY:
            msgspec.json.decode(data, type=LastBackup)
        elif key.startswith(POINTER_PREFIX):
            msgspec.json.decode(data, type=Pointer)
        elif key not in (SECRET_LOST_KEY, CHECK_FAILED_KEY):
            return "this release doesn't know it"
    except (ValueError, msgspec.DecodeError, RecursionError):
        return "it can't be read"
    return None
