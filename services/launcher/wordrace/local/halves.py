"""A data folder has two halves, the log and PostgreSQL. Neither is quietly made again."""

import shlex
from contextlib import ExitStack
from pathlib import Path

import structlog

from wordrace.backup import player_rows
from wordrace.backup.shelf import last_good
from wordrace.errors import LaunchError
from wordrace.local.blocking import blocking
from wordrace.local.data import Servers, start_postgres, start_servers

log = structlog.get_logger()


def start_whole(data: Path, held: ExitStack, *, accept_loss: bool = False) -> tuple[Servers, bool]:
    """Starts the two servers on a claimed folder, and says whether a loss was accepted.

    A refusal comes before the lost half is made again, so that the old one can be moved back.
    """
    refusal = _find_loss(data)
    if refusal and not accept_loss:
        raise refusal
    if refusal:
        log.warning("loss_accepted", folder=str(data))
    return start_servers(data, held), refusal is not None


def require_players(data: Path) -> None:
    if _has_log(data) and not _has_postgres(data):
        raise _players_gone(data)


def _has_log(data: Path) -> bool:
    return any(data.glob("nats/jetstream/*/streams/WORDRACE_LOG_*"))


def _has_postgres(data: Path) -> bool:
    return (data / "postgres" / "PG_VERSION").exists()


def _find_loss(data: Path) -> LaunchError | None:
    """PostgreSQL's data is made before the log, so the log is never rightly there alone."""
    match _has_log(data), _has_postgres(data):
        case True, False:
            return _players_gone(data)
        case False, True if _has_seen_matches(data):
            what = f"The players are here, but the log of matches is gone from {data / 'nats'}."
            return _refusal(data, what, "lose every match, then run `rebuild --accept-loss`")
        case False, False if last_good(data):
            what = (
                f"{data} has been backed up before, but its nats and postgres folders have no data."
            )
            return _refusal(data, what, "start with no players and no matches")
    return None


def _players_gone(data: Path) -> LaunchError:
    what = f"The matches are here, but PostgreSQL's data is gone from {data / 'postgres'}."
    return _refusal(data, what, "lose every player's sign-in, name, clubs and Pro")


def _has_seen_matches(data: Path) -> bool:
    with ExitStack() as held:
        return blocking(_knows_of_matches(start_postgres(data, held)))


async def _knows_of_matches(database_url: str) -> bool:
    async with player_rows.connected(database_url) as database:
        return bool(
            await database.fetchval("SELECT to_regclass('leaderboard.matches')")
            and await database.fetchval("SELECT EXISTS (SELECT FROM leaderboard.matches)")
        )


def _refusal(data: Path, what: str, going_on: str) -> LaunchError:
    good, beside = last_good(data), data.with_name(f"{data.name}-restored")
    file = str(good.path) if good else "FILE"
    since = f"{good.made_at:%Y-%m-%d %H:%M} UTC" if good else "it was made"
    restore = shlex.join(["wordrace", "restore", file, "--data", str(beside)])
    return LaunchError(
        f"{what} Do one of these:\n"
        "  Put what is gone back, or mount its disk, and start again.\n"
        f"  Restore a backup into a new folder to serve, and lose all that is new since {since}:\n"
        f"    {restore}\n"
        f"  Go on anyway, and {going_on}:\n"
        f"    {shlex.join(['wordrace', 'serve', '--data', str(data), '--accept-loss'])}"
    )
