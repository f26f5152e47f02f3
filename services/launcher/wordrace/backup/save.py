"""`wordrace backup`.

The service goes on while it is read, so the order matters. The log is cut first, and the secrets
and the players are read later, so that everything which the saved log refers to is saved too.
"""

import os
from collections import Counter
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from wordrace.backup import messages, player_rows
from wordrace.backup.format import Header, Message, Record, Write, writing
from wordrace.errors import LaunchError
from wordrace_shared.contracts import subjects
from wordrace_shared.nats.bus import Bus
from wordrace_shared.runtime.settings import Settings


async def save(settings: Settings, path: Path) -> str:
    writable = path.parent.is_dir() and os.access(path.parent, os.W_OK)
    if not writable or (path.exists() and not path.is_file()):
        raise LaunchError(f"Can't write {path}: name a file in a folder that you may write to.")
    counts: Counter[str] = Counter()
    async with (
        messages.connected(settings.nats_url) as bus,
        player_rows.connected(settings.database_url) as database,
    ):
        partitions = len(await messages.log_states(bus))
        if not partitions:
            raise LaunchError("There is no log to save: no game service has run on this NATS.")
        made_at = datetime.now(UTC).isoformat(timespec="seconds")
        with writing(path) as write:

            def counted(record: Record) -> None:
                counts[type(record).__name__] += 1
                write(record)

            write(
                Header(
                    version("wordrace"), made_at, partitions, await player_rows.revision(database)
                )
            )
            await _save_streams(bus, counted)
            await player_rows.save(database, counted)
    return (
        f"Saved {counts['Message']:,} messages and {counts['Row']:,} rows to {path}. "
        "It holds the server's secrets, so keep it private."
    )


async def _save_streams(bus: Bus, write: Write) -> None:
    # A match that is open in the cut log may end, and lose its deadline, while we read. So the
    # deadlines are those that stood before the cut, and all that are set while the log is read.
    epoch, arriving = bus.epoch, []
    listening = await bus.subscribe(
        subjects.ALL_DUE, lambda due: arriving.append(Message.of(due.subject, due.data))
    )
    standing = [message async for message in messages.read(bus, subjects.DUE_STREAM)]
    for name, state in (await messages.log_states(bus)).items():
        async for message in messages.read(bus, name, state.last_seq):
            write(message)
    async for message in messages.read(bus, subjects.STATE_STREAM):
        write(message)
    await listening.close()
    if bus.epoch != epoch:
        raise LaunchError("The connection to NATS broke, so nothing was saved. Try again.")
    for message in dict.fromkeys(standing + arriving):
        write(message)
