"""A topic with versions: its viewers get a snapshot, and then an update for each version.

A subclass says what to ask for. This file does the subscribing, resuming and repairing:

- The subscription comes before any snapshot, so no change falls between the two.
- A viewer gets an update only if it holds the version before. Otherwise it waits for a snapshot.
- A waiting viewer is sent no update, and its snapshot is asked for after it began to wait. So the
  snapshot is no older than what it holds, and versions never fall.
- Changes that pass while a snapshot is in flight are kept, and sent behind it.
- A lost change shows as a gap when the next one comes. If none comes, the version is asked for.
"""

import asyncio
import time
from abc import abstractmethod
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec
import structlog
from msgspec import Raw

from wordrace_shared.contracts.commands import Change
from wordrace_shared.contracts.dates import to_datetime
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.requests import Request, reply_type
from wordrace_shared.runtime.clock import Clock

from .. import metrics
from ..players.mentions import Document, players_in
from .topics import Topic
from .transport import framed, write_to_all
from .viewer import Viewer, dismiss

_PUBLIC = -1
_MAX_KEPT_CHANGES = 64
_RETRY_S = 0.25

decode_change = msgspec.json.Decoder(Change[Raw]).decode
log = structlog.get_logger()


@dataclass(frozen=True)
class Sources:
    ask_json: Callable[[Request[Any]], Awaitable[bytes]]
    # The same, with no retry, for what will be asked again anyway.
    ask_once: Callable[[Request[Any]], Awaitable[bytes]]
    # Returns false if a name may be wrong.
    fill_names: Callable[[list[Document]], Awaitable[bool]]
    clock: Clock


class _View:
    """Those who see the topic alike: one player's sockets, or everyone with no private view."""

    __slots__ = ("fetching", "index", "kept", "player_id", "viewers", "waiting")

    def __init__(self, player_id: str | None, index: int) -> None:
        self.player_id = player_id
        # Which of a change's frames is theirs.
        self.index = index
        self.viewers: set[Viewer] = set()
        # Viewers that need a snapshot which has yet to be asked for.
        self.waiting: set[Viewer] = set()
        self.fetching: asyncio.Task[None] | None = None
        # While fetching: the update to each version that has passed, ready framed.
        self.kept: dict[int, bytes] = {}


class Room(Topic):
    # The key under which a snapshot frame holds the document, which must have a `version`.
    snapshot_key: str
    # How long it may be quiet before its version is checked.
    quiet_s = 6.0

    def __init__(self, subject: str, sources: Sources) -> None:
        super().__init__(subject)
        self.version = -1
        self._sources = sources
        self._views: dict[str | None, _View] = {}
        self._private: dict[str, int] = {}
        self._private_version = -1
        self._named: set[str] = set()
        self._names_in_doubt = self._checking = False
        self._quiet_version, self._quiet_since_s = -1, time.monotonic()

    @abstractmethod
    def snapshot_request(self, player_id: str | None) -> Request[Any]:
        """Asks for this player's view, or the public one. A refusal closes the viewers' sockets."""

    @abstractmethod
    def version_request(self) -> Request[int]: ...

    def private_views(self, document: Document) -> dict[str, int]:
        """The players who have a view of their own, each with its place in `Change.frames`."""
        return {}

    def last_frame(self, document: Document) -> bytes:
        """If the topic has ended, a frame for the viewers who saw it while it had not."""
        return b""

    def note(self, document: Document) -> None:
        """A snapshot has been fetched."""

    @property
    def empty(self) -> bool:
        return not self._views

    @property
    def spectators(self) -> int:
        return len(self._views[None].viewers) if None in self._views else 0

    @property
    def has_player(self) -> bool:
        return len(self._views) > (None in self._views)

    def players_here(self) -> set[str]:
        return {player_id for player_id in self._views if player_id}

    def has_private_view(self, viewer: Viewer) -> bool:
        return viewer.player_id in self._private

    def add(self, viewer: Viewer) -> None:
        key = viewer.player_id if self.has_private_view(viewer) else None
        if key not in self._views:
            self._views[key] = _View(key, _PUBLIC if key is None else self._private[key])
        self._views[key].viewers.add(viewer)
        self._hold(self._views[key], viewer)

    def remove(self, viewer: Viewer) -> None:
        self._take_out(viewer)

    def hear(self, data: bytes) -> None:
        self.publish(decode_change(data), None, b"")

    def refresh(self) -> None:
        for view, viewer in self._everyone():
            self._hold(view, viewer)

    def refresh_viewer(self, viewer: Viewer) -> None:
        if view := self._view_of(viewer):
            self._hold(view, viewer)

    def refresh_name(self, player_id: str) -> None:
        if player_id in self._named:
            self.refresh()

    def refresh_doubtful_names(self) -> None:
        if self._names_in_doubt:
            self._names_in_doubt = False
            self.refresh()

    def tick(self, now_s: float) -> float | None:
        if self.version != self._quiet_version or self._checking:
            self._quiet_version, self._quiet_since_s = self.version, now_s
        overdue_s = now_s - self._quiet_since_s - self.quiet_s
        return overdue_s if overdue_s >= 0 else None

    async def check(self) -> None:
        self._checking, self._quiet_since_s = True, time.monotonic()
        try:
            self.reached(int(await self._sources.ask_once(self.version_request())))
        except Refusal as refusal:
            if refusal.code != "unavailable":
                self.refresh()  # Its snapshot is refused too, and that tells the viewers why.
        finally:
            self._checking = False

    def reached(self, version: int) -> None:
        """The topic is known to be at this version, whether or not its changes came."""
        self.version = max(self.version, version)
        for view, viewer in self._everyone():
            if viewer.live and viewer.version < version:
                self._hold(view, viewer)

    def publish(self, change: Change[Raw], mover: Viewer | None, ack: bytes) -> None:
        """The hot path. The viewer who caused the change gets `ack` along with its update."""
        version, frames = change.version, change.frames
        before = version - 1
        if version > self.version:
            self.version = version
        for view in self._views.values():
            carried = view.index < len(frames) - 1
            update = framed(frames[view.index]) if carried else b""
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

    def _everyone(self) -> Iterator[tuple[_View, Viewer]]:
        return ((view, viewer) for view in self._views.values() for viewer in view.viewers)

    def _view_of(self, viewer: Viewer) -> _View | None:
        views = map(self._views.get, (viewer.player_id, None))
        return next((view for view in views if view and viewer in view.viewers), None)

    def _take_out(self, viewer: Viewer) -> None:
        if view := self._view_of(viewer):
            view.viewers.remove(viewer)
            view.waiting.discard(viewer)
            if not view.viewers:
                del self._views[view.player_id]
                if view.fetching:
                    view.fetching.cancel()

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
            log.exception("snapshot_failed", subject=self.subject)
            for viewer in view.viewers:
                viewer.socket.close(1011, "internal_fault")
        finally:
            view.fetching, view.kept = None, {}

    async def _fetch(self, view: _View) -> bool:
        """Returns false if the other service needs a moment before it is asked again."""
        # Replies that are held now are of moves that this snapshot will show.
        due = {viewer: len(viewer.held) for viewer in view.waiting}
        view.waiting, view.kept = set(), {}
        request = self.snapshot_request(view.player_id)
        try:
            document = msgspec.json.decode(await self._sources.ask_json(request))
        except Refusal as refusal:
            if refusal.code != "unavailable":
                raise
            view.waiting |= due.keys() & view.viewers
            return False
        metrics.SNAPSHOTS.inc()
        players = players_in(document, reply_type(request))
        self._named.update(player["id"] for player in players)
        self._note_places(view, document)
        if not await self._sources.fill_names(players):
            self._names_in_doubt = True
        if document["version"] >= self.version:
            self.reached(document["version"])
        self.note(document)
        self._deliver(view, document, due)
        for viewer in [each for each in view.viewers if self._in_wrong_view(view, each)]:
            self._take_out(viewer)
            self.add(viewer)
        return all(viewer.version <= document["version"] for viewer in view.waiting)

    def _note_places(self, view: _View, document: Document) -> None:
        """Places move when a player gives one up, and no update carries that change.

        So each view takes its place from its own snapshot, and is never sent another's frames.
        """
        places = self.private_views(document)
        if document["version"] >= self._private_version:
            self._private, self._private_version = places, document["version"]
        place = places.get(view.player_id or "", _PUBLIC)
        if place != view.index:
            view.index, view.kept = place, {}

    def _in_wrong_view(self, view: _View, viewer: Viewer) -> bool:
        return self.has_private_view(viewer) != (view.player_id is not None)

    def _deliver(self, view: _View, document: Document, due: dict[Viewer, int]) -> None:
        now = to_datetime(self._sources.clock())
        frame = {"type": "snapshot", self.snapshot_key: document, "now": now}
        snapshot, last = framed(msgspec.json.encode(frame)), self.last_frame(document)
        version, updates = document["version"], b""
        while version + 1 in view.kept:
            version += 1
            updates += view.kept[version]
        for viewer, shown_bytes in due.items():
            if viewer not in view.viewers or self._in_wrong_view(view, viewer):
                continue
            if document["version"] < viewer.version:
                view.waiting.add(viewer)
                continue
            viewer.version = version
            viewer.live = version >= self.version and viewer not in view.waiting
            cut = len(viewer.held) if viewer.live else shown_bytes
            ending = last if viewer.unfinished else b""
            viewer.unfinished = not last
            viewer.socket.write(snapshot + ending + updates + viewer.held[:cut])
            viewer.held = viewer.held[cut:]
            if not viewer.live:
                view.waiting.add(viewer)
