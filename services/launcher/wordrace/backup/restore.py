"""`wordrace restore`: into a data folder, a `wordrace serve` that nobody has used, or by URLs."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from wordrace.backup import messages, player_rows
from wordrace.backup.format import Header, Message, check, read
from wordrace.check.accept import accept_losses
from wordrace.errors import LaunchError
from wordrace.local.child import POLL_S, READY_TIMEOUT_S, is_locked
from wordrace.local.data import RESTORING, claim, find_running, locked, start_servers
from wordrace.local.halves import require_players
from wordrace.local.services import SERVICES, wait_serving
from wordrace.target import data_folder, named_by_urls, run_against, with_urls
from wordrace_shared.contracts.errors import NoReply
from wordrace_shared.contracts.losses import counted
from wordrace_shared.log.jetstream import log_shape, make_log
from wordrace_shared.nats.heartbeats import HEARTBEAT_S, Workers
from wordrace_shared.runtime.settings import Settings, SettingsError


def restore(path: Path, chosen: Path | None) -> str:
    header = check(path)
    player_rows.require_known(header.revision)
    data = data_folder(chosen)

    async def fill(settings: Settings) -> str:
        await _replace_everything(settings, path, header)
        return await _contents(settings)

    if settings := named_by_urls(chosen):
        run_against(settings, _require_empty)
        run_against(settings, _require_services_stopped)
        contents = run_against(settings, fill)
    elif running := find_running(data):
        settings = with_urls(running.nats_url, running.database_url)
        run_against(settings, _require_empty)
        with _marked(data):
            _wait_for_services_to_stop(data)
            # Somebody may have signed up while they stopped.
            run_against(settings, _require_empty)
            contents = run_against(settings, fill)
        wait_serving(running.url)
    else:
        with ExitStack() as held:
            claim(data, held)
            require_players(data)
            servers = start_servers(data, held)
            settings = with_urls(servers.nats.url("admin"), servers.database_url)
            # What an unfinished restore left has never been served, and may be replaced.
            if not (data / RESTORING).exists():
                run_against(settings, _require_empty)
            with _marked(data):
                contents = run_against(settings, fill)
    said = f"Restored the backup made at {header.made_at}, with {contents}."
    if header.losses:
        return "\n".join([f"{said} Its data was already damaged then:", *header.losses])
    return said


class Untouched(LaunchError):
    """Raised before anything has changed."""


@contextmanager
def _marked(data: Path) -> Iterator[None]:
    """`serve` keeps its services off a marked folder. The mark stays if the block fails."""
    mark = data / RESTORING
    with locked(mark) as ours:
        if not ours:
            raise LaunchError(f"Another restore into {data} is under way.")
        try:
            yield
        except Untouched:
            mark.unlink()
            raise
        mark.unlink()


def _wait_for_services_to_stop(data: Path) -> None:
    deadline = time.monotonic() + READY_TIMEOUT_S
    while any(is_locked(data / "run" / f"{service}.pid") for service in SERVICES):
        if time.monotonic() > deadline:
            raise Untouched("The services didn't stop. Stop `wordrace serve`, and restore again.")
        time.sleep(POLL_S)


async def _require_empty(settings: Settings) -> None:
    async with (
        messages.connected(settings.nats_url) as bus,
        player_rows.connected(settings.database_url) as database,
    ):
        played = any(state.messages for state in (await messages.log_states(bus)).values())
        if played or not await player_rows.is_empty(database):
            raise Untouched(
                "The target isn't empty: it already has players or matches. Nothing was changed. "
                "Restore into a new data folder, or into a new NATS and database."
            )


async def _contents(settings: Settings) -> str:
    async with player_rows.connected(settings.database_url) as database:
        matches, players = await database.fetchval("SELECT count(*) FROM leaderboard.matches"), 0
        if await player_rows.revision(database):
            players = await database.fetchval("SELECT count(*) FROM players WHERE NOT erased")
    return f"{counted(players, 'player', 'players')} and {counted(matches, 'match', 'matches')}"


async def _require_services_stopped(settings: Settings) -> None:
    """A running game worker would go on with the secret and the streams that it knew."""
    async with messages.connected(settings.nats_url) as bus:
        workers = Workers()
        await workers.listen(bus)
        await asyncio.sleep(3 * HEARTBEAT_S)
        if workers.any_alive():
            raise Untouched(
                "Stop the game, gateway and leaderboard services first. Nothing was changed."
            )


async def _replace_everything(settings: Settings, path: Path, header: Header) -> None:
    """The players are committed last, and a failure before that leaves the target empty."""
    async with (
        messages.connected(settings.nats_url) as bus,
        player_rows.connected(settings.database_url) as database,
    ):
        try:
            async with database.transaction():
                await player_rows.load(database, header.revision, read(path))
                await messages.delete_streams(bus)
                await make_log(bus, header.partitions, *log_shape(settings))
                await messages.load(bus, (r for r in read(path) if isinstance(r, Message)))
        except BaseException:
            with suppress(NoReply):
                await messages.delete_streams(bus)
            raise
    try:
        # The tables were of the log just replaced, and what the backup lacks is given up.
        await accept_losses(settings, wake=bool(header.losses))
    except SettingsError as error:
        raise LaunchError(
            f"The data is back, but `wordrace rebuild --accept-loss` is still needed. {error}"
        ) from None
