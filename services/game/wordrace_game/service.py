"""Wires the game service."""

import asyncio
import contextlib
from time import monotonic

import structlog

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.commands import QUICK_MATCH_KEY
from wordrace_shared.contracts.condition import LOG_FULL, Trouble
from wordrace_shared.contracts.errors import NoReply, Refusal
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.log.event_log import EventLog
from wordrace_shared.log.jetstream import log_shape, make_log
from wordrace_shared.log.storage_watch import StorageWatch
from wordrace_shared.nats import heartbeats, streams
from wordrace_shared.nats.bus import Bus
from wordrace_shared.nats.failover import leaving_if_stranded
from wordrace_shared.nats.game_link import GameLink
from wordrace_shared.runtime import collector
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.runtime.health import health_server
from wordrace_shared.runtime.process import keep_trying, pause
from wordrace_shared.runtime.settings import Settings, SettingsError
from wordrace_shared.runtime.storage_metrics import exporting_storage
from wordrace_shared.runtime.tasks import Tasks

from .deadlines.memory_timers import Timers
from .deadlines.stored_reminders import Progress, Reminders
from .handlers import Handlers
from .hosting.demo import run_house_tournaments
from .hosting.tournament_store import tournament_id_in
from .installation.secret import Secret, load_secret
from .installation.switch import Switch
from .installation.witness import LeaderboardWitness
from .lobby.house_bots import HouseBots, run_demo
from .match.due_times import due_ms
from .match.state import Match
from .rulebooks import load_rulebooks
from .rules.rulebook import Rulebooks
from .worker import Worker

# After saying that it is leaving, a worker still takes the commands that were on their way.
HANDOVER_S = 0.2
DRAIN_S = 5
SWITCH_ON_RETRY_S = 1

log = structlog.get_logger()


async def run(settings: Settings, clock: Clock, stop: asyncio.Event) -> None:
    bus = Bus(settings.nats_url, "game")
    serving = asyncio.Event()
    storage_watch = StorageWatch(bus, settings.disk_path, settings.log_max_bytes)

    def troubles() -> tuple[Trouble, ...]:
        return storage_watch.storage.troubles if storage_watch.storage else ()

    async def ready() -> bool:
        """A worker whose log is full is still ready: it answers reads, and says what is wrong."""
        try:
            up = serving.is_set() and not stop.is_set()
            state = await streams.info(bus, subjects.STATE_STREAM) if up else None
            return state is not None and state.has_quorum
        except NoReply:
            return False

    rulebooks = load_rulebooks()
    collector.quieten()
    with exporting_storage(lambda: storage_watch.storage):
        async with health_server(settings, ready, troubles), bus, leaving_if_stranded(bus):
            await _serve(bus, settings, clock, rulebooks, storage_watch, serving, stop)


async def _switched_on(switch: Switch, stop: asyncio.Event) -> bool:
    """A worker must start on a full disk too. It writes the older formats until there is room."""
    try:
        await keep_trying(switch.switch_on_newest, stop)
    except Refusal as refusal:
        if refusal.code != LOG_FULL:
            raise
        return False
    return True


async def _switch_on_later(switch: Switch, stop: asyncio.Event) -> None:
    while not await _switched_on(switch, stop):
        await asyncio.sleep(SWITCH_ON_RETRY_S)


async def _secret(bus: Bus, clock: Clock, switch: Switch) -> Secret:
    """A new installation must store its secret, so it can't start on a full disk."""
    try:
        return await load_secret(bus, clock, switch)
    except Refusal as refusal:
        if refusal.code != LOG_FULL:
            raise
        raise SettingsError(
            "A new installation can't start, because the log's disk is full. Make room on it."
        ) from None


async def _serve(
    bus: Bus,
    settings: Settings,
    clock: Clock,
    rulebooks: Rulebooks,
    storage_watch: StorageWatch,
    serving: asyncio.Event,
    stop: asyncio.Event,
) -> None:
    log_streams = await keep_trying(
        lambda: make_log(bus, settings.partitions, *log_shape(settings)), stop
    )
    await storage_watch.look(log_streams.partitions)
    # On a full disk NATS couldn't store the change. The next worker to start tries again.
    if storage_watch.storage and not storage_watch.storage.refuses_moves:
        with contextlib.suppress(NoReply):
            await log_streams.set_compression(settings.log_compression)
    switch = Switch(bus, clock)
    await keep_trying(switch.require_known, stop)
    yet_to_switch_on = settings.auto_switch_on and not await _switched_on(switch, stop)
    secret = await keep_trying(lambda: _secret(bus, clock, switch), stop)
    worker_id, link, chores = new_id(), GameLink(bus), Tasks()
    peers = link.workers

    def owns(key: str) -> bool:
        return peers.owner(key) in (worker_id, None)

    reminders = Reminders(bus, clock, chores)
    event_log = EventLog(log_streams, switch.current)
    witness = LeaderboardWitness(
        bus, chores, replicated=bus.has_other_nodes or settings.replicas > 1
    )
    handlers = Handlers(
        bus,
        event_log,
        clock,
        rulebooks,
        secret,
        switch,
        reminders,
        owns,
        witness,
        settings,
    )
    worker, matches = Worker(handlers.outbox, handlers.serve), handlers.matches
    tournaments = handlers.tournaments
    timers = Timers(matches.find, clock, chores)
    bots = HouseBots(matches, handlers.moves, handlers.share, clock, owns)

    def watch(match: Match) -> None:
        timers.set(match.id, due_ms(match))
        bots.watch(match)
        handlers.referee.watch(match)
        tournaments.live.see(match)

    async def remind(key: str) -> Progress | None:
        if tournament_id := tournament_id_in(key):
            return await tournaments.progress(tournament_id)
        return await matches.progress(key)

    matches.on_seen, matches.on_starting = watch, bots.seats.admit
    peers.on_change = handlers.audiences.forget
    await link.start()
    await bus.subscribe(subjects.worker(worker_id), worker.take)
    shared = await bus.subscribe(subjects.ANY_WORKER, worker.take, queue="workers")
    loops = [timers.run(), reminders.sweep(remind), handlers.quick_match.run()]
    loops += [tournaments.timers.run(), tournaments.live.keep_reporting(link.tell)]
    loops.append(storage_watch.run(log_streams.partitions))
    if yet_to_switch_on:
        loops.append(_switch_on_later(switch, stop))
    if settings.demo:
        loops.append(run_demo(handlers.new_matches, matches, owns))
        loops.append(run_house_tournaments(tournaments, clock, owns))

    # If a loop fails, so does the process: better restarted than running with no deadlines.
    async with asyncio.TaskGroup() as group:
        running = [group.create_task(loop) for loop in loops]
        serving.set()
        log.info("game_ready", worker=worker_id, partitions=log_streams.partitions)
        heartbeats.announce(bus, worker_id, storage_watch.storage)
        beat_at_s = monotonic()
        while await pause(stop, heartbeats.HEARTBEAT_S):
            # A worker that wakes may only now read its last heartbeat, so that alone can't tell.
            was_away, beat_at_s = monotonic() - beat_at_s > heartbeats.SILENCE_S, monotonic()
            if was_away or not (peers.heard(worker_id) and owns(QUICK_MATCH_KEY)):
                # Word of who has left went to another worker. Those who wait are reported again.
                handlers.quick_match.waiting.clear()
            heartbeats.announce(bus, worker_id, storage_watch.storage)
        heartbeats.announce(bus, worker_id, leaving=True)
        await shared.close()
        for task in running:
            task.cancel()
    await asyncio.sleep(HANDOVER_S)
    await worker.close(DRAIN_S)
    await bots.tasks.close()
    await tournaments.tasks.close()
    await handlers.referee.tasks.close()
    await handlers.share.tasks.close()
    await chores.close(1)
