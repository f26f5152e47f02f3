"""A match that keeps itself current, and takes moves.

- One move is in flight at a time, and it is sent again unchanged until it is answered. The server
  knows a stored move by its number, so it counts once.
- A socket never has two sends unanswered, so an answer can't be taken for another move's.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from typing import Literal

import msgspec

from wordrace_shared.wire.frames import Ack, Error, Snapshot, Update
from wordrace_shared.wire.matches import Match, Seat
from wordrace_shared.wire.moves import Done, Drop, Hint, Hold, Move, Play, Resign

from .errors import WORTH_RETRYING, Refused, Unavailable, error_for
from .follower import Follower
from .frames import MATCH, updated
from .patience import Patience

_OVER = ("finished", "cancelled")
# The gateway answers every move well within this, if only to say that it has no answer.
ANSWER_S = 20


class LiveMatch(Follower):
    """Made by `Client.connect`, and used as `async with client.connect(id) as live`."""

    _dialect = MATCH
    _usage = "Use a match only inside `async with client.connect(id) as live`."

    def __init__(self, url: str, headers: dict[str, str], patience_s: float) -> None:
        super().__init__(url, headers, patience_s)
        self._match: Match | None = None
        # The update that ends a match lacks the places and the seed. A snapshot brings them.
        self._settled = False
        self._answer: Ack | Error | None = None
        self._moving = asyncio.Lock()

    @property
    def match(self) -> Match:
        """The latest that has arrived. A change replaces it, and never alters it."""
        if self._match is None:
            raise RuntimeError(self._usage)
        return self._match

    @property
    def seat(self) -> Seat:
        """The caller's own."""
        for seat in self.match.seats:
            if seat.seat == self.match.you:
                return seat
        raise Refused("not_seated", "You have no seat in this match. Join it first.")

    async def __aiter__(self) -> AsyncIterator[Match]:
        """The match now and after each change, to its end. A slow reader skips to the latest."""
        seen = None

        def changed() -> bool:
            return self._match is not seen

        while True:
            await self._wait(changed)
            seen, last = self.match, self._settled
            yield seen
            if last:
                return

    async def until(self, condition: Callable[[Match], object]) -> Match:
        """Wait until the match meets `condition`."""
        await self._wait(lambda: condition(self.match))
        return self.match

    async def can_move(self) -> bool:
        """Wait for the start. False once the caller's seat has finished or the match is over."""
        match = await self.until(lambda match: match.status not in ("waiting", "countdown"))
        return match.status == "playing" and not self.seat.finished

    async def result(self) -> Match:
        """Wait until the match has finished or been cancelled."""
        return await self.until(lambda _: self._settled)

    async def drop(self, column: int, *, held: bool = False) -> Seat:
        return await self._make(lambda n: Drop(n, column, held))

    async def hold(self) -> Seat:
        return await self._make(Hold)

    async def hint(self, hint: Literal["vowels", "max_score"] | None = None) -> Seat:
        return await self._make(lambda n: Hint(n, hint))

    async def resign(self) -> Seat:
        return await self._make(Resign)

    async def play(self, cards: Sequence[int]) -> Seat:
        return await self._make(lambda n: Play(n, tuple(cards)))

    async def done(self) -> Seat:
        return await self._make(Done)

    async def send(self, move: Move) -> Seat:
        """Make a move that the caller has numbered. Returns the seat once the move is stored."""
        return await self._make(lambda _: move)

    async def _make(self, numbered: Callable[[int], Move]) -> Seat:
        async with self._moving:
            move, patience = numbered(self.seat.moves), Patience(self._patience_s)
            while True:
                answer = await self._try(move, min(ANSWER_S, patience.left_s))
                if isinstance(answer, Ack):
                    return self.seat
                error = error_for(answer.code, answer.detail) if answer else _unanswered()
                if error.code not in WORTH_RETRYING:
                    raise error
                await patience.pause(error)

    async def _try(self, move: Move, timeout_s: float) -> Ack | Error | None:
        link, socket = self._link, None
        self._answer = None
        try:
            async with asyncio.timeout(timeout_s):
                await self._wait(lambda: link.socket)
                if socket := link.socket:
                    await link.send(socket, msgspec.json.encode(move))
                    await self._wait(lambda: self._answer or link.socket is not socket)
        except TimeoutError:
            pass
        finally:
            if self._answer is None and link.socket is socket:
                link.drop()
        return self._answer

    def _fold(self, frame: object) -> None:
        if isinstance(frame, Snapshot):
            self._match, self._settled = frame.match, frame.match.status in _OVER
        elif isinstance(frame, Update):
            self._match = updated(self.match, frame)
        elif isinstance(frame, Ack | Error):
            self._answer = frame


def _unanswered() -> Unavailable:
    return Unavailable("unavailable", "The move got no answer. It may or may not have been stored.")
