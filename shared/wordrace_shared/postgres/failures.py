"""The two ways to be without PostgreSQL, and what to tell the host about each."""

import asyncpg

from ..contracts.condition import Trouble
from ..runtime.settings import SettingsError

AWAY = "database_away"
REFUSED = "database_refused"
READ_ONLY = "database_read_only"
MIGRATIONS_FAILED = "migrations_failed"

# A write that ends in one of these may or may not have been committed.
DATABASE_DOWN: tuple[type[Exception], ...] = (
    OSError,  # Every time-out is one, and so is `Outage`.
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,  # Starting, stopping, or a statement's time ran out.
    asyncpg.InsufficientResourcesError,
    asyncpg.IdleInTransactionSessionTimeoutError,
    asyncpg.ReadOnlySQLTransactionError,  # A standby that has yet to be promoted.
    # asyncpg raises these two when a connection is lost between or during its own steps.
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
)

SILENT = Trouble(
    AWAY,
    "PostgreSQL didn't answer in time. It is paused, overloaded or cut off. If a pooler is in "
    "front of it, that may be full or unable to log in, and its own log says why.",
)


class Outage(ConnectionError):
    """It may pass by itself, so a service waits."""

    def __init__(self, detail: str, code: str = AWAY) -> None:
        super().__init__(detail)
        self.trouble = Trouble(code, detail)


class Mistake(SettingsError):
    """It lasts until the host changes something, so a service that is just starting stops."""

    def __init__(self, detail: str, code: str = REFUSED) -> None:
        super().__init__(detail)
        self.trouble = Trouble(code, detail)


def bad_url(cause: str) -> Mistake:
    return Mistake(f"WORDRACE_DATABASE_URL doesn't work: {cause}")


def words_of(error: BaseException) -> str:
    """One sentence. It leaves out PostgreSQL's DETAIL, which can quote a player's row."""
    said = str(error).partition("\n")[0].rstrip(".")
    return f"{said or type(error).__name__}."


def trouble_of(error: BaseException) -> Trouble:
    """The same cause always reads the same, so a log can tell when the cause has changed."""
    if isinstance(error, Outage | Mistake):
        return error.trouble
    if isinstance(error, TimeoutError):
        return SILENT
    return Trouble(AWAY, f"PostgreSQL can't be used: {words_of(error)}")
