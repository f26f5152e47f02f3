"""The watched matches: one subscription each, and the checks that make up for lost messages."""

import asyncio
import functools
import heapq
import itertools
import time
from dataclasses import dataclass

import msgspec
from msgspec import Raw

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.commands import Change, GetVersion, MakeMove, Presence
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.ids import new_id

from ..backend.services import Backend, Unsubscribe
from .mover import Mover
from .room import Room, Sources
from .viewer import Viewer

_TICK_S = 0.25
_PRESENCE_PERIOD_S = 2.0
# A gap shows itself when the next change comes, so only a quiet match has its version checked.
_QUIET_RACE_S = 2.0
_QUIET_OTHERWISE_S = 6.0
_MAX_CHECKS_A_TICK = 250

_decode_change = msgspec.json.Decoder(Change).decode


@dataclass(slots=True)
class _Watch:
    room: Room
    unsubscribe: Unsubscribe
    quiet_since_s: float
    quiet_version: int = -1
    present_at_s: float = 0.0


class Rooms:
    def __init__(self, backend: Backend, sources: Sources) -> None:
        self.closing = False
        self._backend = backend
        self._sources = sources
        self._watches: dict[str, _Watch] = {}
        self._in_flight: dict[str, tuple[Mover, str]] = {}
        self._receipts = map(f"{new_id()[:8]}{{:x}}".format, itertools.count())

    def __len__(self) -> int:
        return len(self._watches)

    def enter(self, match_id: str, viewer: Viewer) -> None:
        if match_id not in self._watches:
            room = Room(match_id, self._sources)
            hear = functools.partial(self._hear, room)
            unsubscribe = self._backend.subscribe(subjects.view(match_id), hear)
            self._watches[match_id] = _Watch(room, unsubscribe, time.monotonic())
        self._watches[match_id].room.add(viewer)

    def leave(self, match_id: str, viewer: Viewer) -> None:
        watch = self._watches[match_id]
        room, had_player = watch.room, watch.room.has_player
        room.remove(viewer)
        # A gateway that is stopping expects its players to come back through another.
        if room.queued and had_player and not room.has_player and not self.closing:
            self._backend.tell(Presence(match_id, here=False))
        if room.empty:
            del self._watches[match_id]
            watch.unsubscribe()

    def mover(self, match_id: str, viewer: Viewer, player_id: str) -> Mover:
        return Mover(self._watches[match_id].room, viewer, player_id, self._send)

    def abandon(self, mover: Mover) -> None:
        """Its receipt may never be heard now, which must not pass for a worker's silence."""
        mover.abandon()
        if flight := self._in_flight.pop(mover.receipt, None):
            self._backend.bus.forget(flight[1])

    def _send(self, mover: Mover) -> None:
        receipt = mover.receipt = next(self._receipts)
        command = MakeMove(mover.room.match_id, mover.player_id, mover.moves[0], receipt)
        token = self._backend.game.send(command, functools.partial(self._replied, receipt))
        self._in_flight[receipt] = (mover, token)

    def _replied(self, receipt: str, reply: Raw | Refusal) -> None:
        mover, _ = self._in_flight.pop(receipt)
        if isinstance(reply, Refusal):
            mover.refused(reply)
        else:
            mover.stored_before()

    def _hear(self, room: Room, data: bytes) -> None:
        change = _decode_change(data)
        if (flight := self._in_flight.pop(change.receipt, None)) is None:
            room.publish(change, None, b"")
            return
        mover, token = flight
        self._backend.bus.forget(token)
        room.publish(change, mover.viewer, mover.stored())
        mover.send_next()

    def refresh_all(self) -> None:
        for watch in self._watches.values():
            watch.room.refresh()

    def refresh_seating(self, player_id: str) -> None:
        for watch in self._watches.values():
            if player_id in watch.room.seats:
                watch.room.refresh()

    def refresh_doubtful_names(self) -> None:
        for watch in self._watches.values():
            if watch.room.names_in_doubt:
                watch.room.names_in_doubt = False
                watch.room.refresh()

    def spectators(self, match_id: str) -> int:
        return self._watches[match_id].room.spectators if match_id in self._watches else 0

    def audiences(self, most: int) -> dict[str, int]:
        """The largest audiences of listed races."""
        rooms = (watch.room for watch in self._watches.values())
        counts = [(room.spectators, room.match_id) for room in rooms if room.listed and room.racing]
        return {match_id: count for count, match_id in heapq.nlargest(most, counts) if count}

    async def keep_checking(self) -> None:
        while True:
            await asyncio.sleep(_TICK_S)
            now_s, overdue = time.monotonic(), []
            for watch in self._watches.values():
                room = watch.room
                if (
                    room.queued
                    and room.has_player
                    and now_s - watch.present_at_s >= _PRESENCE_PERIOD_S
                ):
                    watch.present_at_s = now_s
                    self._backend.tell(Presence(room.match_id, here=True))
                if room.version != watch.quiet_version:
                    watch.quiet_version, watch.quiet_since_s = room.version, now_s
                elif now_s - watch.quiet_since_s >= (
                    _QUIET_RACE_S if room.racing else _QUIET_OTHERWISE_S
                ):
                    overdue.append(watch)
            for watch in heapq.nsmallest(_MAX_CHECKS_A_TICK, overdue, lambda w: w.quiet_since_s):
                watch.quiet_since_s = now_s
                checked = functools.partial(_checked, watch.room)
                self._backend.game.send(GetVersion(watch.room.match_id), checked)


def _checked(room: Room, reply: Raw | Refusal) -> None:
    if not isinstance(reply, Refusal):
        room.reached(int(bytes(reply)))
    elif reply.code != "unavailable":
        room.refresh()  # Its snapshot is refused too, and that tells the viewers why.
