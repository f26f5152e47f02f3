"""Reads an installation into one backup file.

The service goes on while it is read, so the order matters. The log is cut first, and the secrets
and the players are read later, so that everything which the saved log refers to is saved too.
"""

import os
import shutil
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import asyncpg
import msgspec

from wordrace.backup import messages, player_rows
from wordrace.backup.format import Header, Message, Record, Row, Write, writing
from wordrace.check.entries import EntryAudit
from wordrace.check.losses import find_losses
from wordrace.errors import LaunchError
from wordrace.local import folders
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.condition import (
    CHECK_FAILED_KEY,
    LAST_BACKUP_KEY,
    LastBackup,
    Trouble,
)
from wordrace_shared.contracts.errors import NoReply, Refusal
from wordrace_shared.nats import streams
from wordrace_shared.nats.bus import Bus
from wordrace_shared.runtime.settings import Settings

# The log may be on the same disk, so a backup gives up before it takes the last of the room.
MIN_FREE_BYTES = 8 * 2**20
RECORDS_BETWEEN_LOOKS = 1000
NOT_SAVED = (subjects.state(LAST_BACKUP_KEY), subjects.state(CHECK_FAILED_KEY))


class Saved(NamedTuple):
    path: Path
    messages: int
    rows: int
    damage: list[Trouble]

    @property
    def warning(self) -> str:
        return " ".join(trouble.detail for trouble in self.damage)


async def save(settings: Settings, path: Path, if_damaged: Path) -> Saved:
    """Both paths are in one folder."""
    writable = path.parent.is_dir() and os.access(path.parent, os.W_OK)
    if not writable or (path.exists() and not path.is_file()):
        raise LaunchError(f"Can't write {path}: name a file in a folder that you may write to.")
    unnamed, now = path.with_name(f".{path.name}.{os.getpid()}"), datetime.now(UTC)
    async with (
        messages.connected(settings.nats_url) as bus,
        player_rows.connected(settings.database_url) as database,
    ):
        partitions = await messages.partitions(bus)
        if not partitions:
            raise LaunchError("There is no log to save: this NATS has none of Wordrace's streams.")
        revision = await player_rows.revision(database)
        header = Header(
            version("wordrace"), now.isoformat(timespec="seconds"), partitions, revision
        )
        try:
            counts, damage = await _write(bus, database, unnamed, header)
            if damage:
                # The header comes first and must tell of it, but it shows only once all is read.
                header = msgspec.structs.replace(header, losses=tuple(t.detail for t in damage))
                counts, _ = await _write(bus, database, unnamed, header)
            saved = Saved(if_damaged if damage else path, counts[Message], counts[Row], damage)
            folders.rename(unnamed, saved.path)
        finally:
            unnamed.unlink(missing_ok=True)
        await _note(bus, saved, now)
    return saved


async def _write(
    bus: Bus, database: asyncpg.Connection, path: Path, header: Header
) -> tuple[Counter[type[Record]], list[Trouble]]:
    counts: Counter[type[Record]] = Counter()
    audit = await EntryAudit.start(bus, database)
    with writing(path) as write:

        def counted(record: Record) -> None:
            if counts.total() % RECORDS_BETWEEN_LOOKS == 0:
                _require_room(path.parent)
            counts[type(record)] += 1
            write(record)

        counted(header)
        await _save_streams(bus, counted, audit)
        await player_rows.save(database, counted)
    # NATS finds that a block is damaged only when it reads it.
    return counts, [*await find_losses(bus, database), *audit.troubles()]


def _require_room(folder: Path) -> None:
    if shutil.disk_usage(folder).free < MIN_FREE_BYTES:
        raise LaunchError(
            f"The disk of {folder.absolute()} is all but full, so nothing was saved. "
            "Make room, or choose a folder on another disk."
        )


async def _note(bus: Bus, saved: Saved, now: datetime) -> None:
    """For `status` and the metrics. A log that is too full for the note doesn't undo the backup."""
    note = LastBackup(round(now.timestamp() * 1000), str(saved.path.absolute()), bool(saved.damage))
    with suppress(NoReply, Refusal):
        await streams.append(bus, subjects.state(LAST_BACKUP_KEY), msgspec.json.encode(note), None)


async def _save_streams(bus: Bus, write: Write, audit: EntryAudit) -> None:
    # A match that is open in the cut log may end, and lose its deadline, while we read. So the
    # deadlines are those that stood before the cut, and all that are set while the log is read.
    epoch, arriving = bus.epoch, []
    listening = await bus.subscribe(
        subjects.ALL_DUE, lambda due: arriving.append(Message.of(due.subject, due.data))
    )
    standing = [
        message
        for name in await messages.names(bus, subjects.ALL_DUE)
        async for message in messages.read(bus, name)
    ]
    for name, state in (await messages.log_states(bus)).items():
        audit.expect(name, state)
        async for message in messages.read(bus, name, state.last_seq):
            audit.see(message.subject, message.body)
            write(message)
    for name in await messages.names(bus, subjects.ALL_STATE):
        async for message in messages.read(bus, name):
            if message.subject not in NOT_SAVED:
                write(message)
    await listening.close()
    if bus.epoch != epoch:
        raise LaunchError("The connection to NATS broke, so nothing was saved. Try again.")
    for message in dict.fromkeys(standing + arriving):
        write(message)
