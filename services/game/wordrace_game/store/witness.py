"""A second opinion on how many entries a key has had.

A log that has lost the end of a match looks just as it did before that end, and one that has lost
all of it looks as if it had never been. Only someone who saw the entries can tell.
"""

from typing import Protocol


class Witness(Protocol):
    async def entries_seen(self, key: str) -> int | None:
        """The key has had at least so many. None if nobody can say just now."""

    def is_lasting(self, key: str) -> bool:
        """The log was found short of the key's entries. Can that no longer be a passing lag?"""
