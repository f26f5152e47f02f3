"""Lets a coroutine wait for work that reports to a callback, as all on the path of a move does."""

import asyncio
from collections.abc import Callable
from typing import Protocol, TypeVar

T = TypeVar("T")

# Called once, with the result or with what went wrong.
Done = Callable[[T | Exception], None]


class Cancellable(Protocol):
    def cancel(self) -> None: ...


async def called_back(start: Callable[[Done[T]], Cancellable | None]) -> T:
    """If the caller is cancelled, so is whatever `start` returned."""
    future: asyncio.Future[T | Exception] = asyncio.get_running_loop().create_future()

    def done(outcome: T | Exception) -> None:
        if not future.done():
            future.set_result(outcome)

    work = start(done)
    try:
        outcome = await future
    except asyncio.CancelledError:
        if work is not None:
            work.cancel()
        raise
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
