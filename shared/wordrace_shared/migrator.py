"""The short-lived process in which `database.migrate` runs Alembic."""

import asyncio
import json
import sys
import tempfile
from pathlib import Path

import asyncpg
from alembic import command
from alembic.config import Config
from sqlalchemy import Connection, NullPool
from sqlalchemy.ext.asyncio import create_async_engine
from sqlalchemy.util import await_only

from .database import (
    DATABASE_DOWN,
    EXIT_DATABASE_DOWN,
    LOCK_SCHEMA,
    TIMEOUT_S,
    VERSION_TABLE,
    revisions,
)

IDLE_TIMEOUT = "20s"

# Alembic reads only Python, so each SQL file gets a stand-in.
ENV = """from alembic import context
context.configure(**context.config.attributes["options"])
context.run_migrations()
"""
STAND_IN = """from alembic import context
revision, down_revision = {revision!r}, {previous!r}
def upgrade():
    context.config.attributes["apply"](revision)
"""


def _upgrade(connection: Connection, raw: asyncpg.Connection, folder: Path, schema: str) -> None:
    files = revisions(folder)

    def apply(revision: str) -> None:
        # SQLAlchemy would prepare the text, which allows only one statement.
        await_only(raw.execute(files[revision].read_text(encoding="utf-8")))

    # Whoever waits here finds the work done.
    connection.exec_driver_sql(LOCK_SCHEMA, (schema,))
    connection.exec_driver_sql(f'CREATE SCHEMA IF NOT EXISTS "{schema}"')
    with tempfile.TemporaryDirectory() as scripts:
        Path(scripts, "env.py").write_text(ENV)
        Path(scripts, "versions").mkdir()
        for previous, revision in zip([None, *files], files, strict=False):
            stand_in = STAND_IN.format(revision=revision, previous=previous)
            Path(scripts, "versions", f"{revision}.py").write_text(stand_in)
        options = {
            "connection": connection,
            "version_table": VERSION_TABLE,
            "version_table_schema": schema,
        }
        config = Config(attributes={"options": options, "apply": apply})
        config.set_main_option("script_location", scripts.replace("%", "%%"))
        command.upgrade(config, "head")


async def _migrate(url: str, folder: str, schema: str) -> None:
    settings = {"search_path": schema, "idle_in_transaction_session_timeout": IDLE_TIMEOUT}
    raw = await asyncpg.connect(url, timeout=TIMEOUT_S, server_settings=settings)

    async def connect() -> asyncpg.Connection:
        return raw

    engine = create_async_engine("postgresql+asyncpg://", async_creator=connect, poolclass=NullPool)
    async with engine.begin() as connection:
        await connection.run_sync(_upgrade, raw, Path(folder), schema)


def _is_outage(error: BaseException | None) -> bool:
    """SQLAlchemy wraps the driver's errors."""
    return error is not None and (isinstance(error, DATABASE_DOWN) or _is_outage(error.__cause__))


if __name__ == "__main__":
    try:
        asyncio.run(_migrate(*json.load(sys.stdin)))
    except Exception as error:
        print(error, file=sys.stderr)
        sys.exit(EXIT_DATABASE_DOWN if _is_outage(error) else 1)
