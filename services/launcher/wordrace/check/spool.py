"""A temporary file that sorts a partition's entries by key, so that memory holds one at a time."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from wordrace.errors import LaunchError

CACHE_KIB = 16 * 1024
PAGE_ROWS = 1000
SETUP = f"""
PRAGMA cache_size = -{CACHE_KIB};
PRAGMA journal_mode = OFF;
CREATE TABLE entries (sequence INTEGER PRIMARY KEY, key TEXT, body BLOB);
CREATE INDEX entries_by_key ON entries (key);
CREATE TABLE projected (key TEXT PRIMARY KEY, number, status, digest) WITHOUT ROWID;
CREATE TABLE players (id TEXT PRIMARY KEY) WITHOUT ROWID;
"""

Entries = Iterator[tuple[int, bytes]]


class Projected(NamedTuple):
    """What the tables hold of a match or a tournament, as of its entry `number`."""

    key: str
    number: int
    status: str
    digest: bytes


class Spool:
    def __init__(self, file: sqlite3.Connection) -> None:
        self._file = file

    def add_entry(self, sequence: int, key: str, body: bytes) -> None:
        self._file.execute("INSERT INTO entries VALUES (?, ?, ?)", (sequence, key, body))

    def take_entries(self) -> Iterator[tuple[str, Entries]]:
        """Each key, with the sequence and the body of each of its entries, in order."""
        rows = self._file.execute("SELECT key, sequence, body FROM entries ORDER BY key, sequence")
        for key, of_key in groupby(rows, itemgetter(0)):
            yield key, (row[1:] for row in of_key)
        self._file.execute("DELETE FROM entries")

    def add_projected(self, projected: Projected) -> None:
        self._file.execute("INSERT OR REPLACE INTO projected VALUES (?, ?, ?, ?)", projected)

    def take_projected(self, key: str) -> Projected | None:
        row = self._file.execute("SELECT * FROM projected WHERE key = ?", (key,)).fetchone()
        self._file.execute("DELETE FROM projected WHERE key = ?", (key,))
        return Projected(*row) if row else None

    def projected_left(self) -> Iterator[Projected]:
        return (Projected(*row) for row in self._file.execute("SELECT * FROM projected"))

    def add_players(self, player_ids: Iterable[str]) -> None:
        self._file.executemany("INSERT OR IGNORE INTO players VALUES (?)", zip(player_ids))

    def pages_of_players(self) -> Iterator[list[str]]:
        rows = self._file.execute("SELECT id FROM players ORDER BY id")
        while page := rows.fetchmany(PAGE_ROWS):
            yield [player_id for (player_id,) in page]


@contextmanager
def open_spool() -> Iterator[Spool]:
    """SQLite makes the file only when its cache is full, and leaves it no name to be read by."""
    try:
        with closing(sqlite3.connect("")) as file:
            file.executescript(SETUP)
            yield Spool(file)
    except sqlite3.OperationalError as error:
        raise LaunchError(
            f"The check's temporary file failed: {error}. "
            "Set TMPDIR to a folder with room for one partition of the log."
        ) from None
