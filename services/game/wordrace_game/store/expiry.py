"""The time after which the command being served may store nothing more.

By then its sender has given up or turned to another worker, and the player may since have changed
their mind. One command can change several aggregates, so its expiry is kept in a context variable,
and each job checks it before every append.
"""

from contextvars import ContextVar

from wordrace_shared.runtime.clock import system_clock


class Expired(Exception):
    """Nobody is waiting for this command any more."""


class Expiry:
    """`at_ms` is by this machine's own clock, which senders learn from heartbeats. 0 is never."""

    __slots__ = ("at_ms",)

    def __init__(self, at_ms: int) -> None:
        self.at_ms = at_ms

    def extend(self, to_ms: int) -> None:
        self.at_ms = max(self.at_ms, to_ms)

    def check(self) -> None:
        if 0 < self.at_ms <= system_clock():
            raise Expired


current_expiry: ContextVar[Expiry | None] = ContextVar("current_expiry", default=None)
