"""Fairness between those who ask for something that there is only so much of."""

import heapq
import itertools
from collections import Counter
from typing import Generic, TypeVar

T = TypeVar("T")

# One owner may hold this many times what is still free, so alone it gets three quarters.
_TIMES_THE_FREE = 3


class Allowance:
    """However much some owners hold, a newcomer finds room, until there are very many of them."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._held = Counter[str]()
        self.total = 0

    def room_for(self, owner: str) -> int:
        free = self._capacity - self.total
        return (_TIMES_THE_FREE * free - self._held[owner]) // (_TIMES_THE_FREE + 1)

    def take(self, owner: str, amount: int) -> None:
        self.total += amount
        self._held[owner] += amount

    def give_back(self, owner: str, amount: int) -> None:
        self.take(owner, -amount)
        if not self._held[owner]:
            del self._held[owner]


class Turns(Generic[T]):
    """A queue that serves its owners in rotation, and each one's items lowest rank first."""

    def __init__(self) -> None:
        self._queues: dict[str, list[tuple[float, int, T]]] = {}
        self._numbers = itertools.count()

    def __bool__(self) -> bool:
        return bool(self._queues)

    def put(self, owner: str, item: T, rank: float = 0) -> None:
        heapq.heappush(self._queues.setdefault(owner, []), (rank, next(self._numbers), item))

    def take(self) -> T:
        owner = next(iter(self._queues))
        queue = self._queues.pop(owner)
        item = heapq.heappop(queue)[2]
        if queue:
            self._queues[owner] = queue
        return item
