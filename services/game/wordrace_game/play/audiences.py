"""Sends a match's changes to the gateways that watch it, in the batches that go to them anyway.

A gateway asks a match's worker for a snapshot before it follows the match. So a worker that has had
the match from its start knows every gateway that does. In any doubt it publishes on the match's
subject instead, which they all hear too. A gateway that is left out all the same soon asks for the
match's version, and is known from then on.
"""

from collections.abc import Callable

from wordrace_shared.contracts import subjects
from wordrace_shared.nats.batches import fits
from wordrace_shared.runtime.clock import Clock

from ..match.state import Match

MAX_MATCHES = 100_000
MAX_GATEWAYS = 32
# Stands for a gateway that takes no batches, such as one of an earlier release.
UNBATCHED = ""

# Given a gateway's address or `UNBATCHED`, a subject, and the message.
Send = Callable[[str, str, bytes], None]


class Audiences:
    def __init__(self, send: Send, owns: Callable[[str], bool], clock: Clock) -> None:
        self._send, self._owns, self._clock = send, owns, clock
        self.forget()

    def forget(self) -> None:
        """Workers have come or gone, so another may have been asked about any match so far."""
        self._gateways: dict[str, set[str]] = {}
        self._since_ms = self._clock()

    def note(self, match_id: str, gateway: str) -> None:
        gateways = self._gateways.get(match_id)
        if gateways is None:
            if len(self._gateways) >= MAX_MATCHES:
                self.forget()
            self._gateways[match_id] = {gateway}
        elif gateway not in gateways:
            gateways.add(gateway if len(gateways) < MAX_GATEWAYS else UNBATCHED)

    def drop(self, match_id: str) -> None:
        self._gateways.pop(match_id, None)

    def publish(self, match: Match, change: bytes) -> None:
        subject, gateways = subjects.view(match.id), self._gateways.get(match.id)
        known = not match.over and match.created_at_ms > self._since_ms and self._owns(match.id)
        if gateways and known and UNBATCHED not in gateways and fits(change):
            for gateway in gateways:
                self._send(gateway, subject, change)
        else:
            self._send(UNBATCHED, subject, change)
