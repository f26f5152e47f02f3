"""Checks the record of a match or a tournament with no server, by playing it again.

A record is not signed. It shows that its parts agree with each other and with its commitments,
which the players saw before their first move.
"""

from pathlib import Path

from wordrace_shared.wire.records import Record
from wordrace_shared.wire.tournaments import TournamentRecord

from . import matches, tournaments
from .complaints import Disproved
from .files import read_file, read_record

__all__ = ["Disproved", "read_record", "verify", "verify_file"]


def verify_file(path: Path) -> str:
    return verify(read_file(path))


def verify(record: Record | TournamentRecord) -> str:
    """A few lines that sum the record up. Raises `Disproved` unless all of it holds."""
    if isinstance(record, TournamentRecord):
        tournaments.check(record)
        return tournaments.summary(record)
    matches.check(record)
    return matches.summary(record)
