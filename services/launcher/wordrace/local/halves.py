"""A data folder has two halves, the log and PostgreSQL. Neither is quietly made again."""

import shlex
from contextlib import ExitStack
from pathlib import Path

import structlog

from wordrace.backup import player_rows
from wordrace.backup.shelf import last_good
from wordrace.errors import LaunchError
from wordrace.local.blocking import blocking
from wordrace.local.data import Servers, start_servers

log = structlog.get_logger()


def start_whole(data: Path, held: ExitStack, *, accept_loss: bool = False) -> tuple[Servers, bool]:
    """Starts the two servers on a claimed folder, and says whether a loss was accepted."""
    lost = _lacks_players(data)
    if not accept_loss:
        require_players(data)
    servers = start_servers(data, held)
    if not _has_log(data) and blocking(_knows_of_matches(servers.database_url)):
        if not accept_loss:
            what = f"The players are here, but the log of matches is gone from {data / 'nats'}."
            raise _refusal(data, what, "lose every match, then run `rebuild --accept-loss`")
        lost = True
    if lost:
        log.warning("loss_accepted", folder=str(data))
    return servers, lost


def require_players(data: Path) -> None:
    if _lacks_players(data):
        what = f"The matches are here, but PostgreSQL's data is gone from {data / 'postgres'}."
        raise _refusal(data, what, "lose every player's sign-in, name, clubs and Pro")


def _has_log(data: Path) -> bool:
    return any(data.glob("nats/jetstream/*/streams/WORDRACE_LOG_*"))


def _lacks_players(data: Path) -> bool:
    """PostgreSQL's data is made before the log, so the log is never rightly there alone."""
    return _has_log(data) and not (data / "postgres" / "PG_VERSION").exists()


async def _knows_of_matches(database_url: str) -> bool:
    async with player_rows.connected(database_url) as database:
        return bool(
            await database.fetchval("SELECT to_regclass('leaderboard.matches')")
            and await database.fetchval("SELECT EXISTS (SELECT FROM leaderboard.matches)")
        )


def _refusal(data: Path, what: str, going_on: str) -> LaunchError:
    file, beside = last_good(data), data.with_name(f"{data.name}-restored")
    restore = shlex.join(["wordrace", "restore", str(file or "FILE"), "--data", str(beside)])
    return LaunchError(
        f"{what} Do one of these:\n"
        "  Put that folder back, or mount its disk, and start again.\n"
        f"  Restore {'the last' if file else 'a'} backup into a new folder, and serve that one:\n"
        f"    {restore}\n"
        f"  Go on anyway, and {going_on}:\n"
        f"    {shlex.join(['wordrace', 'serve', '--data', str(data), '--accept-loss'])}"
    )
