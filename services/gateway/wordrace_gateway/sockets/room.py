"""The sockets that watch one match, and the frames that keep them current.

- The subscription comes before any snapshot, so no change falls between the two.
- A viewer gets an update only if it holds the version before. Otherwise it waits for a snapshot.
- A waiting viewer is sent no update, and its snapshot is asked for after it began to wait. So the
  snapshot is no older than what it holds, and versions never fall.
- Changes that pass while a snapshot is in flight are kept, and sent behind it.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass

import msgspec
import structlog

from wordrace_shared.contracts.commands import Change, Command, Look
from wordrace_shared.contracts.dates import to_datetime
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.wire.frames import Update

from .. import metrics
from ..players.directory import Document
from .transport import framed, write_to_all
from .viewer import Viewer, dismiss

_SPECTATORS = -1
_MAX_KEPT_CHANGES = 64
_RETRY_S = 0.25

log = structlog.get_logger()


def is_queued(match: Document) -> bool:
    """Is this a quick match that has no rival yet?"""
    return bool(match["rated"]) and match["status"] == "waiting"


def _result_frame(match: Document) -> bytes:
    """The end needs a snapshot, for the seed. Clients are promised an update with `winners` too."""
    if match["status"] not in ("finished", "cancelled"):
        return b""
    update = Update(match["version"], match["status"], [], match["winners"])
    return framed(msgspec.json.encode(update))


@dataclass(frozen=True)
class Sources:
    ask: Callable[[Command], Awaitable[bytes]]
    fill_names: Callable[[Document], Awaitable[bool]]
    clock: Clock


class _View:
    """Those who see the match alike: one seat's sockets, or all spectators."""

    __slots__ = ("fetching", "kept", "player_id", "seat", "viewers", "waiting")

    def __init__(self, player_id: str | None, seat: int) -> None:
        self.player_id = player_id
        self.seat = seat
        self.viewers: set[Viewer] = set()
        # Viewers that need a snapshot which has yet to be asked for.
        self.waiting: set[Viewer] = set()
        self.fetching: asyncio.Task[None] | None = None
        # While fetching: the update to each version that has passed, ready framed.
        self.kept: dict[int, bytes] = {}


class Room:
    def __init__(self, match_id: str, sources: Sources) -> None:
        self.match_id = match_id
        self.version = -1
        self.seats: dict[str, int] = {}
        self.listed = False
        self.queued = False
        self.racing = False
        self.names_in_doubt = False
        self._sources = sources
        self._views: dict[str | None, _View] = {}

    @property
    def empty(self) -> bool:
        return not self._views

    @property
    def spectators(self) -> int:
        return len(self._views[None].viewers) if None in self._views else 0

    @property
    def has_player(self) -> bool:
        return len(self._views) > (None in self._views)

    def viewers(self) -> Iterator[Viewer]:
        return (viewer for view in self._views.values() for viewer in view.viewers)

    def add(self, viewer: Viewer) -> None:
        key = viewer.player_id if viewer.player_id in self.seats else None
        if key not in self._views:
            self._views[key] = _View(key, _SPECTATORS if key is None else self.seats[key])
        self._views[key].viewers.add(viewer)
        self._hold(self._views[key], viewer)

    def remove(self, viewer: Viewer) -> None:
        if view := self._view_of(viewer):
            view.viewers.remove(viewer)
            view.waiting.discard(viewer)
            if not view.viewers:
                del self._views[view.player_id]
                if view.fetching:
                    view.fetching.cancel()

    def refresh(self, viewer: Viewer | None = None) -> None:
        """Send this viewer, or everyone, a new snapshot."""
        for each in [viewer] if viewer else list(self.viewers()):
            if view := self._view_of(each):
                self._hold(view, each)

    def reached(self, version: int) -> None:
        """The match is known to be at this version, whether or not its changes came."""
        self.version = max(self.version, version)
        for view in self._views.values():
            for viewer in view.viewers:
                if viewer.live and viewer.version < version:
                    self._hold(view, viewer)

    def publish(self, change: Change, mover: Viewer | None, ack: bytes) -> None:
        """The hot path. The mover gets `ack` in the same write as its update."""
        version, frames = change.version, change.frames
        before = version - 1
        if version > self.version:
            self.version = version
        for view in self._views.values():
            carried = view.seat < len(frames) - 1
            update = framed(bytes(frames[view.seat])) if carried else b""
            if view.fetching and carried and len(view.kept) < _MAX_KEPT_CHANGES:
                view.kept[version] = update
            current = []
            for viewer in view.viewers:
                if not viewer.live:
                    continue
                if viewer.version == before and carried:
                    viewer.version = version
                    if viewer is mover:
                        viewer.socket.write(update + ack)
                        mover = None
                    else:
                        current.append(viewer.socket)
                elif viewer.version < version:
                    self._hold(view, viewer)
            if current:
                write_to_all(current, update)
        if mover is not None:
            mover.reply(ack)

    def _view_of(self, viewer: Viewer) -> _View | None:
        for key in (viewer.player_id, None):
            if key in self._views and viewer in self._views[key].viewers:
                return self._views[key]
        return None

    def _hold(self, view: _View, viewer: Viewer) -> None:
        viewer.live = False
        view.waiting.add(viewer)
        if view.fetching is None:
            view.fetching = asyncio.create_task(self._keep_fetching(view))

    async def _keep_fetching(self, view: _View) -> None:
        try:
            while view.waiting:
                if not await self._fetch(view):
                    await asyncio.sleep(_RETRY_S)
        except Refusal as refusal:
            for viewer in view.viewers:
                dismiss(viewer.socket, refusal)
        except Exception:
            log.exception("snapshot_failed", match_id=self.match_id)
            for viewer in view.viewers:
                viewer.socket.close(1011, "internal_fault")
        finally:
            view.fetching, view.kept = None, {}

    async def _fetch(self, view: _View) -> bool:
        """Returns false if the game service needs a moment before it is asked again."""
        # Replies that are held now are of moves that this snapshot will show.
        due = {viewer: len(viewer.held) for viewer in view.waiting}
        view.waiting, view.kept = set(), {}
        try:
            match = msgspec.json.decode(
                await self._sources.ask(Look(self.match_id, view.player_id))
            )
        except Refusal as refusal:
            if refusal.code != "unavailable":
                raise
            view.waiting |= due.keys() & view.viewers
            return False
        metrics.SNAPSHOTS.inc()
        self.seats |= {seat["player"]["id"]: seat["seat"] for seat in match["seats"]}
        if not await self._sources.fill_names(match):
            self.names_in_doubt = True
        self._note(match)
        self._deliver(view, match, due)
        if view.player_id is None:
            for viewer in [each for each in view.viewers if each.player_id in self.seats]:
                self.remove(viewer)
                self.add(viewer)
        return all(viewer.version <= match["version"] for viewer in view.waiting)

    def _note(self, match: Document) -> None:
        if match["version"] >= self.version:
            self.reached(match["version"])
        self.listed = match["listed"]
        self.queued = is_queued(match)
        self.racing = match["pace"] == "live" and match["status"] in ("countdown", "playing")

    def _deliver(self, view: _View, match: Document, due: dict[Viewer, int]) -> None:
        now = to_datetime(self._sources.clock())
        snapshot = framed(msgspec.json.encode({"type": "snapshot", "match": match, "now": now}))
        result, version, updates = _result_frame(match), match["version"], b""
        while version + 1 in view.kept:
            version += 1
            updates += view.kept[version]
        for viewer, shown_bytes in due.items():
            newly_seated = view.player_id is None and viewer.player_id in self.seats
            if viewer not in view.viewers or newly_seated:
                continue
            if match["version"] < viewer.version:
                view.waiting.add(viewer)
                continue
            viewer.version = version
            viewer.live = version >= self.version and viewer not in view.waiting
            cut = len(viewer.held) if viewer.live else shown_bytes
            ending = result if viewer.unfinished else b""
            viewer.unfinished = not result
            viewer.socket.write(snapshot + ending + updates + viewer.held[:cut])
            viewer.held = viewer.held[cut:]
            if not viewer.live:
                view.waiting.add(viewer)
