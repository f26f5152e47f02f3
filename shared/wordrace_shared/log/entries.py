"""Turns events into the bytes of an entry and back, alike for every log that holds events."""

from collections.abc import Sequence

from ..contracts.events import DamagedEntry, Entry, Event, encode_entry
from .interface import Bookmark, LostEntries, Recorded


def version_needed(events: Sequence[Event]) -> int:
    """An entry has the oldest version that can hold it, so that earlier releases can read it."""
    return max([event.since for event in events], default=1)


def packed(events: Sequence[Event], at_ms: int, after: Bookmark) -> bytes:
    return encode_entry(Entry(version_needed(events), after.version + 1, at_ms, tuple(events)))


def recorded(entry: Entry, token: int, after: Bookmark | None) -> Recorded[Event]:
    """`after` is the bookmark of the entry before, if that is known."""
    if after is not None and entry.number != after.version + 1:
        fault = LostEntries if entry.number > after.version else DamagedEntry
        raise fault(f"entry {entry.number} stands where {after.version + 1} should")
    return Recorded(Bookmark(entry.number, token), entry.at_ms, entry.events)
