"""Watches the room for the log, says what is wrong with it, and notices when that has passed.

NATS shows a want of room in four ways:

- A stream that has reached its own limit refuses the append. Its figures tell when it has room.
- A server that has no room refuses the append. Only another write tells when it has.
- A single server of 2.14 or later gives no answer, and freezes the stream until it is restarted.
- A node of a cluster switches JetStream off until it is restarted.

The watch works beside the moves. All that a move does for it is to read the `AppendGate`.
"""

import asyncio
import contextlib
from pathlib import Path
from time import monotonic
from typing import NamedTuple

import msgspec

from ..contracts import subjects
from ..contracts.condition import (
    LAST_BACKUP_KEY,
    LOG_FROZEN,
    LOG_FULL,
    LOG_LOST,
    LOG_NEARLY_FULL,
    LastBackup,
    Storage,
    Trouble,
)
from ..contracts.errors import NoReply, Refusal
from ..nats import streams
from ..nats.append_gate import family_of
from ..nats.bus import Bus
from ..runtime.disk import Disk, in_units, measure
from ..runtime.settings import SettingsError
from ..runtime.trouble_log import TroubleLog
from .stream_claims import StreamClaims

TICK_S = 0.5
# While all is well the streams are read this often, and otherwise on every tick.
CALM_S = 5.0
NEARLY_FULL_SHARE = 0.8
# About what NATS stores beside a message, and the size of the smallest move.
RECORD_OVERHEAD_BYTES = 160
SMALL_ENTRY_BYTES = 100
# The trial write is a reminder that is long overdue, so a worker deletes it if we can't. It is
# padded, because a short one could fit in the unused end of a block on a disk that is still full.
TRIAL_SUBJECT = subjects.due("trialwrite")
TRIAL = b'{"due_ms":0,"version":0}'.ljust(20_000)

_RAISE_LIMIT = "Raise WORDRACE_LOG_MAX_BYTES or unset it, and restart a game service."
_FROZEN = Trouble(
    LOG_FROZEN,
    "Moves are refused: NATS failed to write to its disk, and stores no more until it is "
    "restarted. Make room on that disk, and then restart nats-server. `wordrace serve` restarts "
    "it by itself once there is room.",
)
_SWITCHED_OFF = Trouble(
    LOG_FROZEN,
    "Moves are refused: NATS has switched JetStream off, as a node does when it can't write to "
    "its disk. Make room on each node's disk, and then restart the nodes. Leave the game "
    "services running meanwhile: without one, a nats-server older than 2.15 deletes the log.",
)
_LOST = Trouble(
    LOG_LOST,
    "Moves are refused: NATS forgot the log's streams, and they came back with entries missing. "
    "Stop the services and restore a backup. To go on with what is left instead, restart the "
    "game services.",
)


class _Reading(NamedTuple):
    family: str
    size_bytes: int
    limit_bytes: int | None
    frozen: bool


class StorageWatch:
    """`storage` is None until the log has been read once."""

    def __init__(self, bus: Bus, disk_path: str, max_bytes: int = 0) -> None:
        self._bus = bus
        self._max_bytes = max_bytes
        self._gate = bus.append_gate
        self._claims = StreamClaims(bus)
        self._disk_path = Path(disk_path) if disk_path else None
        if self._disk_path and not self._disk_path.is_dir():
            raise SettingsError(f"WORDRACE_DISK_PATH is not valid: {disk_path} is not a folder.")
        self._disk: Disk | None = None
        self._partitions: list[_Reading] = []
        self._frozen: set[str] = set()
        self._switched_off = False
        self._last_backup_ms: int | None = None
        self._read_again_at_s = 0.0
        self._trouble_log = TroubleLog()
        self.storage: Storage | None = None

    async def run(self, partitions: int) -> None:
        while True:
            # A failed append ends the wait, but many of them can't make the loop spin.
            await asyncio.sleep(TICK_S / 10)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(TICK_S):
                    if self._is_refusing():
                        await asyncio.sleep(TICK_S)
                    await self._gate.failed.wait()
            await self.look(partitions)

    def _is_refusing(self) -> bool:
        return self.storage is not None and self.storage.refuses_moves

    async def look(self, partitions: int) -> None:
        if self._disk_path:
            self._disk = await asyncio.to_thread(measure, self._disk_path)
            self._publish()
        if self._gate.failed.is_set() or self._is_refusing() or monotonic() > self._read_again_at_s:
            self._gate.failed.clear()
            try:
                await self._read_log(partitions)
            except NoReply:
                # It holds until the log answers, since the next node that we try may be sound.
                self._switched_off |= self._bus.jetstream_is_off
            else:
                self._switched_off = False
                self._read_again_at_s = monotonic() + CALM_S
            self._publish()

    async def _read_log(self, partitions: int) -> None:
        names = [*map(subjects.log_stream, range(partitions))]
        names += [subjects.STATE_STREAM, subjects.DUE_STREAM]
        readings = [await self._read_stream(name) for name in names]
        self._last_backup_ms = await self._read_last_backup()
        was_frozen = bool(self._frozen)
        self._partitions = readings[:partitions]
        self._frozen = {reading.family for reading in readings if reading.frozen}
        # A restart thaws the streams even if the disk is still full.
        in_doubt = self._gate.out_of_room or (was_frozen and not self._frozen)
        if in_doubt and not (self._disk and self._disk.is_full):
            await self._try_a_write()

    async def _read_stream(self, name: str) -> _Reading:
        found = await self._claims.info(name)
        limit = found.config["max_bytes"]
        return _Reading(
            family_of(found.config["subjects"][0]),
            found.state.bytes,
            limit if limit > 0 else None,
            await streams.is_frozen(self._bus, found),
        )

    async def _read_last_backup(self) -> int | None:
        key = subjects.state(LAST_BACKUP_KEY)
        stored = await streams.last(self._bus, subjects.STATE_STREAM, key)
        try:
            return msgspec.json.decode(stored.data, type=LastBackup).made_at_ms if stored else None
        except (msgspec.DecodeError, ValueError):
            return None

    async def _try_a_write(self) -> None:
        with contextlib.suppress(Refusal):
            sequence = await streams.append_past_gate(self._bus, TRIAL_SUBJECT, TRIAL, None)
            self._gate.out_of_room = ""
            await streams.delete(self._bus, subjects.DUE_STREAM, sequence)

    def _publish(self) -> None:
        disk, no_room = self._disk, self._no_room()
        lost = bool(self._claims.shortened)
        self._gate.closed_to_all = no_room is not None or self._switched_off or lost
        self._gate.closed_to = self._frozen
        found = [
            _LOST if lost else None,
            _SWITCHED_OFF if self._switched_off else _FROZEN if self._frozen else None,
            no_room or self._at_limit(),
            self._near_limit(),
            disk.warning(self._disk_path) if disk and self._disk_path else None,
        ]
        troubles = tuple(filter(None, found))
        self._trouble_log.update(troubles, monotonic())
        if self._partitions:
            limits = [self._share_bytes(each) for each in self._partitions]
            self.storage = Storage(
                log_bytes=sum(each.size_bytes for each in self._partitions),
                log_limit_bytes=sum(limits) if all(limits) else None,
                disk_used_bytes=disk.used_bytes if disk else None,
                disk_free_bytes=disk.free_bytes if disk else None,
                last_backup_ms=self._last_backup_ms,
                troubles=troubles,
            )

    def _no_room(self) -> Trouble | None:
        if self._disk and self._disk_path and self._disk.is_full:
            cause = f"{self._disk.describe(self._disk_path)} Make room on it"
        elif self._gate.out_of_room:
            cause = (
                f'NATS says "{self._gate.out_of_room}". Make room on its disk, or if that has '
                "room, set a large max_file_store in its configuration and restart it"
            )
        else:
            return None
        return Trouble(LOG_FULL, f"Moves are refused. {cause}, and play goes on by itself.")

    def _at_limit(self) -> Trouble | None:
        for each in self._partitions:
            wanted = max(SMALL_ENTRY_BYTES, self._gate.over_limit_bytes.get(each.family, 0))
            if (
                each.limit_bytes
                and each.size_bytes + wanted + RECORD_OVERHEAD_BYTES > each.limit_bytes
            ):
                share = in_units(each.limit_bytes)
                cause = f"a partition of the log has used its {share} share of the limit"
                return Trouble(LOG_FULL, f"Moves are refused: {cause}. {_RAISE_LIMIT}")
        return None

    def _share_bytes(self, partition: _Reading) -> int:
        """A stream with no limit can't safely be given one, so there the setting only warns."""
        return partition.limit_bytes or self._max_bytes // len(self._partitions)

    def _near_limit(self) -> Trouble | None:
        shares = [
            each.size_bytes / share
            for each in self._partitions
            if (share := self._share_bytes(each))
        ]
        if (fullest := max(shares, default=0)) < NEARLY_FULL_SHARE:
            return None
        cause = f"The fullest partition of the log has used {fullest:.0%} of its share of the limit"
        return Trouble(LOG_NEARLY_FULL, f"{cause}. {_RAISE_LIMIT}")
