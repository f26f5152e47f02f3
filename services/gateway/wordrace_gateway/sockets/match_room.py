"""The room of a match. It also takes moves, and reports who is there while it waits."""

from typing import Any

import msgspec

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.commands import GetVersion, HostHere, Look, Presence
from wordrace_shared.nats.game_link import GameLink
from wordrace_shared.wire.frames import Update

from .. import limits
from ..players.mentions import Document
from ..storage import MOVE_KB, StorageMeter
from .move_relay import MoveRelay
from .room import Room, Sources, decode_change
from .transport import framed
from .viewer import Viewer

_PRESENCE_PERIOD_S = 2.0
_QUIET_RACE_S = 2.0


def is_queued(match: Document) -> bool:
    """Is this a quick match that has no rival yet?"""
    return bool(match["rated"]) and match["status"] == "waiting"


def awaited_host(match: Document) -> str | None:
    """The host, if this is a lobby that only they may start while they are there."""
    waits = match["status"] == "waiting" and match.get("start") == "manual"
    return match["host"]["id"] if waits else None


class MatchRoom(Room):
    snapshot_key = "match"

    def __init__(
        self,
        match_id: str,
        sources: Sources,
        game: GameLink,
        limiter: limits.Limiter,
        storage: StorageMeter,
    ) -> None:
        super().__init__(subjects.view(match_id), sources)
        self.match_id = match_id
        self.listed = self.racing = False
        # The tournament, while this is a match of a round that has yet to end.
        self.running_round_of: str | None = None
        self._game, self._limiter, self._storage = game, limiter, storage
        self._moves = MoveRelay(self, match_id, game)
        self._queued = False
        self._host: str | None = None
        self._present_at_s = 0.0
        self._worker = game.workers.owner(match_id)

    def snapshot_request(self, player_id: str | None) -> Look:
        return Look(self.match_id, player_id)

    def version_request(self) -> GetVersion:
        return GetVersion(self.match_id)

    def private_views(self, document: Document) -> dict[str, int]:
        return {seat["player"]["id"]: seat["seat"] for seat in document["seats"]}

    def last_frame(self, document: Document) -> bytes:
        """The end needs a snapshot, for the seed. Clients are promised an update with `winners`."""
        if document["status"] not in ("finished", "cancelled"):
            return b""
        update = Update(document["version"], document["status"], [], document["winners"])
        return framed(msgspec.json.encode(update))

    def note(self, document: Document) -> None:
        self.listed = document["listed"]
        self.racing = document["pace"] == "live" and document["status"] in ("countdown", "playing")
        self.quiet_s = _QUIET_RACE_S if self.racing else Room.quiet_s
        self._queued, self._host = is_queued(document), awaited_host(document)
        self.running_round_of = None if document["seed"] else document.get("tournament_id")

    def hear(self, data: bytes) -> None:
        self._moves.publish(decode_change(data))

    def receive(self, viewer: Viewer, frame: Any) -> None:
        if viewer.player_id is None:
            super().receive(viewer, frame)
        else:
            self._limiter.spend(limits.MOVES, viewer.player_id)
            self._storage.spend(viewer.origin, MOVE_KB)
            self._moves.submit(viewer, viewer.player_id, frame)

    def remove(self, viewer: Viewer) -> None:
        self._moves.abandon(viewer)
        super().remove(viewer)

    def left(self, viewer: Viewer) -> None:
        if self._queued and self.has_private_view(viewer) and not self.has_player:
            self._game.tell(Presence(self.match_id, here=False))

    def tick(self, now_s: float) -> float | None:
        if (self._queued or self._host) and now_s - self._present_at_s >= _PRESENCE_PERIOD_S:
            if self._queued and self.has_player:
                self._present_at_s = now_s
                self._game.tell(Presence(self.match_id, here=True))
            elif self._host and self._host in self.players_here():
                self._present_at_s = now_s
                self._game.tell(HostHere(self.match_id, self._host))
        # A worker may send changes only to the gateways that have asked it about the match.
        if self._worker != self._game.workers.owner(self.match_id):
            return 0.0
        return super().tick(now_s)

    async def check(self) -> None:
        self._worker = self._game.workers.owner(self.match_id)
        await super().check()
