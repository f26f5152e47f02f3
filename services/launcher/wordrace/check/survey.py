"""Reads everything that is stored, one partition after another, while the service goes on.

The tables are noted before the log is cut, so the log can never rightly have less than they do.
"""

import asyncio
from collections import Counter

import asyncpg

from wordrace.backup import messages
from wordrace.check import keys, players, state, tables
from wordrace.check.findings import Findings, Verdict
from wordrace.check.losses import find_causes
from wordrace.check.spool import Spool
from wordrace_game.rulebooks import load_rulebooks
from wordrace_game.verify.stored import Replay, kind_and_name
from wordrace_leaderboard.ingest import accepted, losses
from wordrace_leaderboard.ingest.accepted import Accepted
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.condition import Trouble
from wordrace_shared.contracts.losses import DATA_DAMAGED, MAX_NAMED, PLAYERS_LOST
from wordrace_shared.log.jetstream import key_of
from wordrace_shared.nats import streams
from wordrace_shared.nats.bus import Bus


class Survey:
    def __init__(self, bus: Bus, database: asyncpg.Connection, spool: Spool) -> None:
        self._bus, self._database, self._spool = bus, database, spool
        self._rulebooks = load_rulebooks()
        self._unread: dict[int, int] = {}
        self.findings = Findings()
        self.troubles: list[Trouble] = []
        self.kinds: Counter[str] = Counter()
        self.entries = self.values = self.accepted_entries = 0

    async def run(self, partitions: int) -> None:
        bus, database = self._bus, self._database
        cursors = await tables.note_tables(database, self._spool, self.findings)
        known = await accepted.read(database)
        for partition in range(partitions):
            given_up = known.get(subjects.log_stream(partition), Accepted())
            self.accepted_entries += given_up.gone
            await self._read(partition)
            lost = await losses.find(bus, database, self._unread)
            lossy = any(loss.partition == partition for loss in lost)
            facts = keys.Partition(cursors.get(partition, 0), given_up.through, lossy)
            await self._replay(partition, facts)
        for left in self._spool.projected_left():
            self._note(left.key, keys.none_left(left))

        reading = await state.read(
            bus, lambda key, why: self.findings.add(Verdict.DAMAGED, f"state {key}", why)
        )
        self.values = reading.values
        # These two kinds have been looked for more closely here.
        causes = await find_causes(bus, database, self._unread)
        found = [
            *(each for each in causes if each.code not in (PLAYERS_LOST, DATA_DAMAGED)),
            await state.find_unread(bus, database, reading),
            await self._lost_players() or await players.find_lost(database),
        ]
        self.troubles = [trouble for trouble in found if trouble]

    async def _read(self, partition: int) -> None:
        stream, count = subjects.log_stream(partition), 0
        found = await streams.info(self._bus, stream)
        async for stored in messages.read_stored(self._bus, stream, _last_of(found)):
            self._spool.add_entry(stored.sequence, key_of(stored), stored.data)
            count += 1
        self.entries += count
        # A stream that turned out to be rewound has since stopped numbering what it lost.
        numbered = min(_last_of(found), _last_of(await streams.info(self._bus, stream)))
        self._unread[partition] = numbered - count

    async def _replay(self, partition: int, facts: keys.Partition) -> None:
        for key, entries in self._spool.take_entries():
            self.kinds[kind_and_name(key)[0]] += 1
            replay, known = Replay(key, self._rulebooks), self._spool.take_projected(key)
            fault, last_sequence = keys.judge(key, entries, replay, known, facts)
            if fault is None:
                self._spool.add_players(replay.players)
                if replay.needs_reminder and await self._is_untimed(partition, key, last_sequence):
                    fault = keys.Fault(Verdict.UNTIMED, "it won't move on until somebody opens it")
            if fault:
                self._note(key, fault)
            await asyncio.sleep(0)  # NATS drops a client that doesn't answer its pings.

    async def _is_untimed(self, partition: int, key: str, last_sequence: int) -> bool:
        """It may have ended since it was read, so the log is asked second."""
        bus, due = self._bus, subjects.DUE_STREAM
        try:
            if await streams.last(bus, due, subjects.due(key)):
                return False
        except streams.StreamError:
            if await streams.info(bus, due):
                raise
        last = await streams.last(bus, subjects.log_stream(partition), subjects.log(partition, key))
        return last is not None and last.sequence == last_sequence

    async def _lost_players(self) -> Trouble | None:
        count, first = 0, list[str]()
        for page in self._spool.pages_of_players():
            lost = await players.lost_of(self._database, page)
            count, first = count + len(lost), [*first, *lost][:MAX_NAMED]
        return players.trouble(count, first) if count else None

    def _note(self, key: str, fault: keys.Fault) -> None:
        self.findings.add(fault.verdict, " ".join(kind_and_name(key)), fault.why)


def _last_of(found: streams.StreamInfo | None) -> int:
    return found.state.last_seq if found else 0
