"""Long work in the rules is a generator that yields about once a millisecond.

That lets a worker serve other matches in between, while the rules stay free of asyncio.
"""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")
Work = Generator[None, None, T]


def finish(work: Work[T]) -> T:
    """Do the work in one go."""
    while True:
        try:
            next(work)
        except StopIteration as stop:
            result: T = stop.value
            return result
