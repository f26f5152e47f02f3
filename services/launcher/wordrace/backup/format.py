"""The backup file. Every later release must read it, so only ever add to these records.

The first line is `wordrace-backup FORMAT SHA256`. The rest, which that hash covers, is gzipped
JSON with one record on each line: a `Header`, then messages, then each `Table` with its rows.
"""

import gzip
import hashlib
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from wordrace.errors import LaunchError
from wordrace.local.folders import replacing

FORMAT = 1
FIRST_LINE = re.compile(rb"wordrace-backup (\d{1,4}) ([0-9a-f]{64})\n")
MAX_FIRST_LINE_BYTES = 100
MAX_RECORD_BYTES = 16 * 2**20


class _Record(Struct, frozen=True, omit_defaults=True, tag_field="type"):
    pass


class Header(_Record, tag="header", frozen=True):
    release: str
    made_at: str
    partitions: Annotated[int, Meta(ge=1, le=64)]
    # Of the gateway's tables. None if no gateway had run.
    revision: str | None
    # What was already known to be lost when it was made.
    losses: tuple[str, ...] = ()


class Message(_Record, tag="message", frozen=True):
    """A body that isn't UTF-8, as a damaged event may not be, is kept in `raw` instead."""

    subject: str
    text: str = ""
    raw: bytes = b""

    @classmethod
    def of(cls, subject: str, body: bytes) -> "Message":
        try:
            return cls(subject, text=body.decode())
        except UnicodeDecodeError:
            return cls(subject, raw=body)

    @property
    def body(self) -> bytes:
        return self.raw or self.text.encode()


class Table(_Record, tag="table", frozen=True):
    name: str
    columns: list[str]


class Row(_Record, tag="row", frozen=True):
    """One line of PostgreSQL's COPY text format, for the last `Table`."""

    line: str


class Sequence(_Record, tag="sequence", frozen=True):
    name: str
    value: int


Record = Header | Message | Table | Row | Sequence
Write = Callable[[Record], object]

_decode = msgspec.json.Decoder(Record).decode


def _first_line(digest: str) -> bytes:
    return f"wordrace-backup {FORMAT} {digest}\n".encode()


@contextmanager
def writing(path: Path) -> Iterator[Write]:
    """`path` appears, whole and private, only when the block ends well."""
    with replacing(path) as draft, draft.open("r+b") as file:
        body_starts = file.write(_first_line("0" * 64))
        with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as body:
            yield lambda record: body.write(msgspec.json.encode(record) + b"\n")
        file.seek(body_starts)
        digest = hashlib.file_digest(file, "sha256").hexdigest()
        file.seek(0)
        file.write(_first_line(digest))


def check(path: Path) -> Header:
    """Reads the whole file, so that a fault in it is found before anything is changed."""
    with path.open("rb") as file:
        first = FIRST_LINE.fullmatch(file.readline(MAX_FIRST_LINE_BYTES))
        if not first:
            raise LaunchError(f"{path} isn't a Wordrace backup, or its first line is damaged.")
        if int(first[1]) != FORMAT:
            raise LaunchError(
                f"{path} is in backup format {int(first[1])}, and this release reads format "
                f"{FORMAT}. Upgrade Wordrace."
            )
        if hashlib.file_digest(file, "sha256").hexdigest().encode() != first[2]:
            raise _damaged(path, "it is cut off or was changed, since its checksum doesn't match")
    records = read(path)
    header = next(records, None)
    if not isinstance(header, Header) or any(isinstance(record, Header) for record in records):
        raise _damaged(path, "it doesn't have one header, at its start")
    return header


def read(path: Path) -> Iterator[Record]:
    with path.open("rb") as file:
        file.readline(MAX_FIRST_LINE_BYTES)
        try:
            with gzip.GzipFile(fileobj=file) as body:
                while line := body.readline(MAX_RECORD_BYTES):
                    yield _decode(line)
        except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, RecursionError) as error:
            raise _damaged(path, str(error)) from None


def _damaged(path: Path, why: str) -> LaunchError:
    return LaunchError(f"{path} is damaged: {why}. Use another copy.")
