"""What an aggregate needs of the place where it is stored. It knows of no stream or sequence."""

from collections.abc import AsyncGenerator, Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

from ..contracts.errors import NoReply
from ..contracts.events import DamagedEntry
from ..runtime.callbacks import Done

E = TypeVar("E")


class Behind(NoReply):
    """The log lacks entries that it is known to have had. A new leader may do so for a moment."""


class LostEntries(DamagedEntry):
    """Some of a key's entries are gone for good."""


class Bookmark(NamedTuple):
    """How far a key has been read. `version` counts its entries, and `token` is the log's own."""

    version: int
    token: int


START = Bookmark(0, 0)


class Recorded(NamedTuple, Generic[E]):
    """One entry: all the events that one command caused."""

    bookmark: Bookmark
    at_ms: int
    events: Sequence[E]


class Log(Protocol[E]):
    """Both calls give `NoReply` if the outcome is unknown. An append may then have been stored."""

    def read(
        self, key: str, after: Bookmark, *, last_only: bool = False
    ) -> AsyncGenerator[Recorded[E], None]:
        """The key's entries past the bookmark, in order. Raises `DamagedEntry` at a bad one."""

    def append(
        self, key: str, events: Sequence[E], at_ms: int, after: Bookmark, done: Done[Bookmark]
    ) -> None:
        """Store one entry, or fail with `Conflict` if the key's last is not at the bookmark.

        It either raises, or calls `done` some time after it has returned.
        """
