"""A Stack with finished races in it, whose store a test damages, and the host's commands on it."""

import asyncio
import json

import asyncpg
import httpx

from tests.damage import harm
from tests.launcher.serving import Race
from tests.leaderboard.projections import caught_up
from tests.support.stack import wait_until
from wordrace.backup import messages, player_rows
from wordrace.backup.lineage import lineage
from wordrace.backup.save import save
from wordrace.check.accept import accept_losses
from wordrace.check.command import check
from wordrace.check.losses import find_losses
from wordrace.local.blocking import blocking
from wordrace_leaderboard.rebuild.command import rebuild
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.log.upkeep import check_trouble
from wordrace_shared.runtime.settings import load_settings

ONE_PARTITION = {"WORDRACE_PARTITIONS": 1}
# NATS gives a stream as small as this blocks of 32 kB, where others have 8 MB.
SMALL_BLOCKS = ONE_PARTITION | {"WORDRACE_LOG_MAX_BYTES": 127_000}
LOG = subjects.log_stream(0)


class Site:
    def __init__(self, stack):
        self.stack, self.settings = stack, load_settings(stack.env)
        self.game, self.leaderboard = stack.games[0], stack.leaderboards[0]

    def race(self, *, finish=True):
        race = Race(self.stack.url, stack=self.stack)
        race.drop(2)
        for seat in (0, 1) if finish else ():
            race.move(seat, type="resign")
        return race

    def on_bus(self, work):
        async def run():
            async with messages.connected(self.settings.nats_url) as bus:
                return await work(bus)

        return blocking(run())

    def stored(self, stream=LOG):
        async def read(bus):
            return [message async for message in messages.read(bus, stream)]

        return self.on_bus(read)

    def entries(self, key):
        return [json.loads(m.body) for m in self.stored() if m.subject.endswith(f".{key}")]

    def store(self, histories):
        """Appends each key's entries, which are JSON or bytes."""

        async def append(bus):
            for key, entries in histories.items():
                for entry in entries:
                    body = entry if isinstance(entry, bytes) else json.dumps(entry).encode()
                    assert b"error" not in await bus.request(subjects.log(0, key), body, 30)

        self.on_bus(append)

    def copies(self, race, count):
        """The ids of that many more matches, each just like this one."""
        histories = dict.fromkeys((new_id() for _ in range(count)), self.entries(race.id))
        self.store(histories)
        return list(histories)

    def settle(self):
        wait_until(lambda: blocking(caught_up(self.settings)))

    def records(self, key, stream=LOG):
        return harm.records_of(self.stack.folder, key, stream)

    def strike(self, damage, find_record, *, crash=False, restart=None):
        """Stops NATS and the services in `restart`, damages the record, and starts them again."""
        self.settle()
        stopped = [self.game, self.leaderboard] if restart is None else restart
        for child in stopped:
            child.kill()
        self.stack.nats.kill() if crash else self.stack.nats.stop()
        damage(find_record())
        for child in (self.stack.nats, *stopped):
            child.start()
        self.stack.nats.wait_ready()
        if self.game.running:
            self.game.wait_ready()

    def call(self, method, path, body=None, player=None):
        signed = {"Authorization": f"Bearer {player['token']}"} if player else {}
        options = {"json": body, "headers": signed, "timeout": 60, "trust_env": False}
        return httpx.request(method, f"{self.stack.url}/api/v1{path}", verify=False, **options)

    def look(self, match_id):
        """The match's status or the refusal's code."""
        reply = self.call("GET", f"/matches/{match_id}")
        return reply.json()["status" if reply.is_success else "code"]

    def answer(self, match_id):
        """What it shows once the services have found each other again."""
        return wait_until(lambda: (said := self.look(match_id)) != "unavailable" and said)

    def wait_for_witness(self):
        async def answers(bus):
            while True:
                asking = bus.request(subjects.SEEN, b"anymatch", 5)
                (reply,) = await asyncio.gather(asking, return_exceptions=True)
                if reply == b'{"ok":0}':
                    return
                await asyncio.sleep(0.05)

        self.on_bus(lambda bus: asyncio.wait_for(answers(bus), 60))

    def sql(self, statement, *arguments):
        async def run():
            db = await asyncpg.connect(self.settings.database_url)
            try:
                return [tuple(row) for row in await db.fetch(statement, *arguments)]
            finally:
                await db.close()

        return blocking(run())

    def troubles(self):
        async def find(bus):
            async with player_rows.connected(self.settings.database_url) as database:
                return {each.code: each.detail for each in await find_losses(bus, database)}

        return self.on_bus(find)

    def check_has_failed(self):
        return self.on_bus(check_trouble) is not None

    def backup_set(self):
        return blocking(lineage(self.settings, "serve"))

    def check(self):
        return blocking(check(self.settings))

    def rebuild(self):
        return blocking(rebuild(self.settings))

    def accept(self):
        return blocking(accept_losses(self.settings))

    def back_up(self):
        folder = self.stack.folder
        return blocking(save(self.settings, folder / "good.backup", folder / "damaged.backup"))

    def assert_well(self):
        report = self.check()
        assert report.passed, report.text
        assert self.troubles() == {}
        assert not self.check_has_failed()
        assert self.back_up().damage == []
        return report.text
