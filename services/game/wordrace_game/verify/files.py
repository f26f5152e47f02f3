"""Reads a record from a file, or says why the file is not one."""

import json
from pathlib import Path

import msgspec

from wordrace_shared.wire.records import RECORD_FORMAT, TOURNAMENT_RECORD_FORMAT, Record
from wordrace_shared.wire.tournaments import TournamentRecord

from .complaints import Disproved, quoted

# The largest tournament's record is about half of this when it is indented and saved as UTF-16.
MAX_FILE_BYTES = 256 * 1024 * 1024
_MAX_REASON_CHARS = 300


def read_file(path: Path) -> Record | TournamentRecord:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Disproved(f"The file can't be read: {error.strerror}.") from None
    return read_record(data)


def read_record(data: bytes) -> Record | TournamentRecord:
    if len(data) > MAX_FILE_BYTES:
        raise Disproved("The file is too large to be a record.")
    try:
        # Given bytes, this finds the encoding, and passes over a byte-order mark.
        document = json.loads(data)
    except (ValueError, RecursionError):
        raise Disproved(_why_unreadable(data)) from None
    if not isinstance(document, dict) or "format" not in document:
        raise Disproved("The file is JSON, but it is not a tournament or match record.")
    if not isinstance(document["format"], int):
        raise Disproved(
            "The file is not a tournament or match record: "
            f"its format is {quoted(document['format'])}, where a whole number belongs."
        )
    if document["format"] not in (RECORD_FORMAT, TOURNAMENT_RECORD_FORMAT):
        raise Disproved(f"The record's format is {quoted(document['format'])}. Upgrade to read it.")
    whole = document["format"] == TOURNAMENT_RECORD_FORMAT and "seats" not in document
    try:
        if whole:
            return msgspec.convert(document, TournamentRecord)
        return msgspec.convert(document, Record)
    except (ValueError, msgspec.ValidationError) as error:
        kind = "tournament" if whole else "match"
        reason = str(error)[:_MAX_REASON_CHARS].encode("ascii", "backslashreplace").decode()
        raise Disproved(f"The file is not a whole {kind} record: {reason}.") from None


def _why_unreadable(data: bytes) -> str:
    text = data.decode(json.detect_encoding(data), errors="replace").strip()
    if not text:
        return "The file is empty."
    if not text.startswith("{"):
        return "The file is not a tournament or match record, which is a JSON object."
    if text.count("{") > text.count("}"):
        return "The file is cut off. Download the record again."
    return "The file is not a tournament or match record: its JSON is damaged."
