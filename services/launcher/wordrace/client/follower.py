"""What everything that follows a socket does alike: listening in the background, and waiting."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, Self

from .frames import Dialect
from .link import Link


class Follower(ABC):
    _dialect: ClassVar[Dialect]
    # Said to whoever uses it outside `async with`.
    _usage: ClassVar[str]

    def __init__(self, url: str, headers: dict[str, str], patience_s: float) -> None:
        self._link = Link(url, headers, self._dialect, self._hear)
        self._patience_s = patience_s
        self._listening: asyncio.Task[None] | None = None
        self._changed = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._listening = asyncio.create_task(self._link.keep_open(self._patience_s))
        self._listening.add_done_callback(lambda _: self._wake())
        try:
            await self._wait(lambda: self._link.socket)
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._listening:
            self._listening.cancel()
            await asyncio.gather(self._listening, return_exceptions=True)

    @abstractmethod
    def _fold(self, frame: object) -> None:
        """Takes in one frame of its dialect."""

    def _hear(self, frame: object | None) -> None:
        if frame is not None:
            self._fold(frame)
        self._wake()

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    async def _wait(self, ready: Callable[[], object]) -> None:
        """Raises what ended the link, if that comes first."""
        while not ready():
            if self._listening is None or self._listening.cancelled():
                raise RuntimeError(self._usage)
            if self._listening.done():
                self._listening.result()
            await self._changed.wait()
