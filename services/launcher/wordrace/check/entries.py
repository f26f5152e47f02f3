"""Looks at each entry of the log as it goes by."""

from typing import Self

import asyncpg

from wordrace.check.losses import RESTORE
from wordrace_shared.contracts.condition import Trouble
from wordrace_shared.contracts.events import DamagedEntry, decode_entry
from wordrace_shared.nats.bus import Bus


class EntryAudit:
    def __init__(self) -> None:
        self._unreadable = 0

    @classmethod
    async def start(cls, bus: Bus, database: asyncpg.Connection) -> Self:
        return cls()

    def see(self, subject: str, body: bytes) -> None:
        try:
            decode_entry(body)
        except DamagedEntry:
            self._unreadable += 1

    def troubles(self) -> list[Trouble]:
        detail = f"{self._unreadable:,} entries of the log can't be read. {RESTORE}"
        return [Trouble("data_damaged", detail)] if self._unreadable else []
