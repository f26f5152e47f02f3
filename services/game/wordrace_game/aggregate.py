"""An aggregate is anything whose state is the fold of its own events: a match, a day, a prize.

To make one, subclass `Aggregate` and write `evolve`. A decision is a function that adds events to
a `Draft`, or raises `Refusal`. Both are pure. `store/` does all the loading, appending
and retrying.
"""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from wordrace_shared.contracts.errors import Refusal

S = TypeVar("S")
E = TypeVar("E")


class Aggregate(ABC, Generic[S, E]):
    # If false, the state follows from the last entry alone, and earlier ones are never read.
    needs_history = True

    @abstractmethod
    def evolve(self, key: str, state: S | None, event: E, at_ms: int) -> S:
        """The next state. The first event finds None."""

    def pass_time(self, draft: "Draft[S, E]") -> None:
        """Add whatever has fallen due. It runs before every decision."""
        return

    def at_version(self, state: S, version: int) -> S:
        """For a state that shows how many entries it is made of."""
        return state

    def is_settled(self, state: S) -> bool:
        """Whether it is unlikely to change again, and so less worth keeping in memory."""
        return True

    def unknown(self) -> Refusal:
        return Refusal(404, "not_found", "There is no such thing. Check the link.")


class LastValue(Aggregate[E, E]):
    """The simplest aggregate: each event replaces the one before."""

    needs_history = False

    def evolve(self, key: str, state: E | None, event: E, at_ms: int) -> E:
        return event


class Draft(Generic[S, E]):
    """The events of one entry, and the state as they leave it.

    `before` and `version` are what the log had when the decision began. A decision may set
    `receipt`, which is passed on to whoever is told of the entry.
    """

    __slots__ = ("_aggregate", "before", "events", "key", "latest", "now_ms", "receipt", "version")

    def __init__(
        self, aggregate: Aggregate[S, E], key: str, before: S | None, version: int, now_ms: int
    ) -> None:
        self._aggregate = aggregate
        self.key = key
        self.before = self.latest = before
        self.version = version
        self.now_ms = now_ms
        self.events: list[E] = []
        self.receipt = ""

    @property
    def state(self) -> S:
        if self.latest is None:
            raise self._aggregate.unknown()
        return self.latest

    def add(self, *events: E) -> None:
        for event in events:
            self.latest = self._aggregate.evolve(self.key, self.latest, event, self.now_ms)
            self.events.append(event)

    def start_again(self) -> None:
        """Take back all that has been added."""
        self.latest, self.events = self.before, []
