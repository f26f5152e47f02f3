"""Workers in the test's own process, on a real NATS, with a clock that stands still."""

import asyncio
import contextlib
import datetime as dt

import msgspec

from tests.game.offline import NOON_MS, plain
from wordrace_game import service
from wordrace_game.deadlines.stored_reminders import Reminders
from wordrace_game.handlers import Handlers, ServedCommand
from wordrace_game.installation.secret import load_secret
from wordrace_game.installation.switch import Switch
from wordrace_game.rulebooks import load_rulebooks
from wordrace_shared.contracts import commands as cmd
from wordrace_shared.contracts.dates import to_ms
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.events import decode_entry
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.contracts.requests import reply_type
from wordrace_shared.log.event_log import EventLog
from wordrace_shared.log.jetstream import make_log
from wordrace_shared.nats.bus import Bus
from wordrace_shared.nats.game_link import GameLink
from wordrace_shared.runtime.settings import Settings
from wordrace_shared.runtime.tasks import Tasks
from wordrace_shared.wire.matches import NewMatch

ANN, BEN, CAT = (cmd.Actor(f"player{name}") for name in ("ann", "ben", "cat"))


async def code_of(answer):
    try:
        await answer
    except Refusal as refusal:
        return refusal.code
    return None


class BareWorker:
    """One worker, with no timers or sweep running."""

    def __init__(self, handlers):
        self.handlers = handlers

    async def ask(self, command):
        """Both ways through JSON, as on NATS. The reply must be of the type that it names."""
        sent = msgspec.json.decode(msgspec.json.encode(command), type=ServedCommand)
        reply = plain(await self._served(sent))
        msgspec.convert(reply, reply_type(command))
        return reply

    async def _served(self, command):
        ended = asyncio.Queue()
        outcome = await (self.handlers.serve(command, "", ended.put_nowait) or ended.get())
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def create(self, actor, game="unsaid", mode="challenge", **options):
        return await self.ask(cmd.Create(new_id(), actor, NewMatch(game, mode, **options)))

    async def move(self, match, actor, move):
        return await self.ask(cmd.MakeMove(match["id"], actor.id, move))

    async def look(self, match, actor=None):
        return await self.ask(cmd.Look(match["id"], actor and actor.id))


class Rig:
    def __init__(self, url):
        self.url = url
        self.now_ms = NOON_MS
        self.bus = Bus(url, "game")
        self._tasks = Tasks()
        self._workers = []

    async def __aenter__(self):
        await self.bus.__aenter__()
        self.log = await make_log(self.bus, partitions=1)
        return self

    async def __aexit__(self, *_):
        for worker in self._workers:
            await worker.handlers.tournaments.tasks.close()
        await self._tasks.close()
        await self.bus.__aexit__()

    def clock(self):
        return self.now_ms

    def set_time(self, text):
        self.now_ms = to_ms(dt.datetime.fromisoformat(text))

    async def worker(self, *, owner=False, rate_limits="off"):
        """Only an `owner` moves tournaments on in the background, and follows their rounds."""
        switch = Switch(self.bus, self.clock)
        secret = await load_secret(self.bus, self.clock, switch)
        reminders = Reminders(self.bus, self.clock, self._tasks)
        log = EventLog(self.log, switch.current)
        books = load_rulebooks()
        parts = (self.bus, log, self.clock, books, secret, switch, reminders)
        handlers = Handlers(
            *parts, owns=lambda _: owner, settings=Settings(rate_limits=rate_limits)
        )
        handlers.matches.on_seen = handlers.tournaments.live.see
        self._workers.append(BareWorker(handlers))
        return self._workers[-1]

    def link(self):
        return GameLink(self.bus)

    @contextlib.asynccontextmanager
    async def service(self, **settings):
        stop = asyncio.Event()
        running = service.run(Settings(nats_url=self.url, **settings), self.clock, stop)
        task = asyncio.create_task(running)
        try:
            yield
        finally:
            stop.set()
            await task

    async def race(self, worker, game="unsaid", **options):
        match = await worker.create(ANN, game, **options)
        await worker.ask(cmd.Join(match["id"], BEN))
        self.now_ms += 3000
        return await worker.look(match)

    async def events(self, key, kind):
        """Straight from the log, so that asking wakes nothing."""
        last = await self.log.last(key)
        return [
            event
            async for batch in self.log.read(key, 0, last.sequence, expected=0)
            for stored in batch
            for event in decode_entry(stored.data).events
            if isinstance(event, kind)
        ]
