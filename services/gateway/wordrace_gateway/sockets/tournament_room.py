"""The sockets on a tournament. They all see it alike, so each frame is made once for all of them.

The room holds the document that its viewers hold. A stored change has it fetched again, and play in
a round is sent as the difference from it. One task does all the writing, which keeps frames in
order. It writes to a few sockets at a time, so that a crowd never holds up a player's move.
"""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Collection

import msgspec
import structlog

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.dates import to_datetime
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.tournament_commands import Live, TournamentNews
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.wire.frames import Ping
from wordrace_shared.wire.tournaments import Reactions

from .. import metrics
from ..players.mentions import Document
from .topics import Topic
from .transport import framed
from .viewer import Viewer, dismiss

_QUIET_S = 3.0
_RETRY_S = 0.25
# Players who join one after another share a snapshot. The larger it is, the longer they wait.
_SNAPSHOT_GAP_S = 0.3
_SNAPSHOT_BYTES_PER_S = 20_000_000
_REACTION_GAP_S = 0.4
_SOCKETS_PER_SLICE = 25

_encode = msgspec.json.Encoder().encode
_decode_news = msgspec.json.Decoder(TournamentNews).decode

log = structlog.get_logger()


class TournamentRoom(Topic):
    incoming = msgspec.json.Decoder(Ping)

    def __init__(
        self,
        tournament_id: str,
        fetch: Callable[[], Awaitable[tuple[Document, bool]]],
        ask_version: Callable[[], Awaitable[int]],
        clock: Clock,
    ) -> None:
        """`fetch` gives a `SharedView` with its names, and whether they are sure to be right."""
        super().__init__(subjects.tournament_view(tournament_id))
        self.tournament_id = tournament_id
        self._fetch, self._ask_version, self._clock = fetch, ask_version, clock
        self._viewers: set[Viewer] = set()
        self._newcomers: set[Viewer] = set()
        self._document: Document = {"version": -1, "standings": []}
        self._match_ids: dict[str, str] = {}
        self._entrants: dict[str, int] = {}
        self._stale, self._names_in_doubt = True, False
        self._live: Live | None = None
        self._reactions = Counter[str]()
        self._snapshot_at_s = self._reactions_at_s = 0.0
        self._checked_at_s = time.monotonic()
        self._woken = asyncio.Event()
        self._writer: asyncio.Task[None] | None = None

    @property
    def empty(self) -> bool:
        return not self._viewers

    @property
    def playing(self) -> bool:
        return self._document.get("status") == "playing"

    def entrants_here(self) -> set[str]:
        return {v.player_id for v in self._viewers if v.player_id and v.player_id in self._entrants}

    def add(self, viewer: Viewer) -> None:
        viewer.live = True
        self._viewers.add(viewer)
        self._newcomers.add(viewer)
        self._woken.set()
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._keep_writing())

    def remove(self, viewer: Viewer) -> None:
        self._viewers.remove(viewer)
        self._newcomers.discard(viewer)
        if self.empty and self._writer:
            self._writer.cancel()

    def hear(self, data: bytes) -> None:
        news = _decode_news(data)
        if isinstance(news, Live):
            self._live = news
            self._woken.set()
        elif news.version > self._document["version"]:
            if news.urgent:
                self._snapshot_at_s = 0.0
            self.refresh()

    def refresh(self) -> None:
        self._stale = True
        self._woken.set()

    def refresh_name(self, player_id: str) -> None:
        # One who isn't listed yet may be in a snapshot that is on its way.
        if player_id in self._entrants or self._snapshot_at_s == float("inf"):
            self.refresh()

    def refresh_doubtful_names(self) -> None:
        if self._names_in_doubt:
            self.refresh()

    def react(self, emoji: str) -> None:
        self._reactions[emoji] += 1
        self._woken.set()

    def tick(self, now_s: float) -> float | None:
        overdue_s = now_s - self._checked_at_s - _QUIET_S
        return overdue_s if overdue_s >= 0 else None

    async def check(self) -> None:
        """News can be lost. Asking also has a new worker take up the running round."""
        self._checked_at_s = time.monotonic()
        try:
            behind = await self._ask_version() > self._document["version"]
        except Refusal as refusal:
            behind = refusal.code != "unavailable"
        if behind:
            self.refresh()

    async def _keep_writing(self) -> None:
        try:
            while True:
                await self._woken.wait()
                self._woken.clear()
                await self._write_what_is_due()
                if self._stale or self._reactions:
                    await asyncio.sleep(_RETRY_S / 5)
                    self._woken.set()
        except Refusal as refusal:
            for viewer in self._viewers:
                dismiss(viewer.socket, refusal)
        except Exception:
            log.exception("snapshot_failed", subject=self.subject)
            for viewer in self._viewers:
                viewer.socket.close(1011, "internal_fault")
        self._stale, self._snapshot_at_s = True, 0.0

    async def _write_what_is_due(self) -> None:
        if self._stale and time.monotonic() >= self._snapshot_at_s:
            await self._renew()
        if self._newcomers and not self._stale:
            await self._welcome()
        frames = self._update()
        if self._reactions and time.monotonic() >= self._reactions_at_s:
            frames += framed(_encode(Reactions(self._reactions)))
            self._reactions, self._reactions_at_s = Counter(), time.monotonic() + _REACTION_GAP_S
        if frames:
            await _write_in_slices(self._viewers - self._newcomers, lambda _: frames)

    async def _welcome(self) -> None:
        """A newcomer may have seen more at another gateway, and its version must never fall."""
        arrived = set(self._newcomers)
        try:
            current = await self._ask_version() <= self._document["version"]
        except Refusal:
            current = False
        if current:
            await self._send_snapshot(arrived & self._newcomers)
        else:
            self.refresh()

    async def _renew(self) -> None:
        self._stale, self._snapshot_at_s = False, float("inf")
        # Whoever arrives after it has been asked for may already hold something newer.
        gap_s, arrived = _RETRY_S, set(self._viewers)
        try:
            view, sure = await self._fetch()
        except Refusal as refusal:
            if refusal.code != "unavailable":
                raise
            self._stale = True
        else:
            metrics.SNAPSHOTS.inc()
            self._document, self._match_ids = view["tournament"], view["match_ids"]
            del self._document["match_id"], self._document["you"]
            standings = self._document["standings"]
            self._entrants = {row["player"]["id"]: row["entrant"] for row in standings}
            # Play that was heard meanwhile may be older than the snapshot. It will be sent again.
            self._live, self._names_in_doubt = None, not sure
            sent_bytes = await self._send_snapshot(arrived & self._viewers)
            gap_s = max(_SNAPSHOT_GAP_S, sent_bytes / _SNAPSHOT_BYTES_PER_S)
        if self._snapshot_at_s:  # Otherwise something urgent has happened meanwhile.
            self._snapshot_at_s = time.monotonic() + gap_s

    async def _send_snapshot(self, viewers: set[Viewer]) -> int:
        """Returns about how many bytes it wrote. Only two fields differ between viewers."""
        self._newcomers -= viewers
        head = b'{"type":"snapshot","now":%b,"tournament":' % _encode(to_datetime(self._clock()))
        tail = b",%b}" % _encode(self._document)[1:]

        def snapshot(player_id: str) -> bytes:
            own = {"match_id": self._match_ids.get(player_id), "you": self._entrants.get(player_id)}
            return framed(b"".join((head, _encode(own)[:-1], tail)))

        public = snapshot("")

        def frame_for(viewer: Viewer) -> bytes:
            player_id = viewer.player_id or ""
            return snapshot(player_id) if player_id in self._entrants else public

        await _write_in_slices(viewers, frame_for)
        return len(public) * len(viewers)

    def _update(self) -> bytes:
        """Brings the document up to the latest play, and returns the frame that does the same."""
        live, self._live, document = self._live, None, self._document
        if live is None or not self.playing or live.round != document["round"]:
            return b""
        update: Document = {"type": "update", "round": live.round, "standings": []}
        for row in document["standings"]:
            fields = live.standings.get(row["entrant"], {})
            if change := {k: v for k, v in fields.items() if k not in row or row[k] != v}:
                row |= change
                update["standings"].append({"entrant": row["entrant"], **change})
        if live.stage != document["stage"]:
            document["stage"] = update["stage"] = live.stage
        return framed(_encode(update)) if update["standings"] or "stage" in update else b""


async def _write_in_slices(
    viewers: Collection[Viewer], frame_for: Callable[[Viewer], bytes]
) -> None:
    # Players go first, since they may have a round to enter.
    for count, viewer in enumerate(sorted(viewers, key=lambda each: each.player_id is None), 1):
        viewer.socket.write(frame_for(viewer))
        if count % _SOCKETS_PER_SLICE == 0:
            await asyncio.sleep(0)
