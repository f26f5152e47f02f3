"""One player's sockets on their inbox. Each is sent all of it, first and whenever it changes."""

import asyncio
import random
import time

import msgspec
import structlog

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.wire.inbox import Inbox

from ..players.mentions import players_in
from ..rivals.inbox import Inboxes
from .topics import Topic
from .transport import framed
from .viewer import Viewer

_QUIET_S = 0.2
_RETRY_S = 2.0
# Word of a change can be lost, and none is sent when a challenger is banned.
_RECHECK_S = 120.0

log = structlog.get_logger()


class InboxTopic(Topic):
    def __init__(self, player_id: str, inboxes: Inboxes, turns: asyncio.Semaphore) -> None:
        """All of a gateway's inboxes share `turns`, so that a crowd's can't hold up the moves."""
        super().__init__(subjects.player_inbox(player_id))
        self.player_id = player_id
        self.club_ids = self.named = frozenset[str]()
        # A bot is online, and plays these games.
        self.bot_games: list[str] = []
        self._inboxes, self._turns = inboxes, turns
        # Each with the hash of the last frame that it was sent.
        self._viewers: dict[Viewer, int | None] = {}
        self._fetching: asyncio.Task[None] | None = None
        self._stale = False
        self._due_s = 0.0

    @property
    def empty(self) -> bool:
        return not self._viewers

    def add(self, viewer: Viewer) -> None:
        viewer.live = True
        self._viewers[viewer] = None
        self.refresh()

    def remove(self, viewer: Viewer) -> None:
        del self._viewers[viewer]

    def hear(self, data: bytes) -> None:
        self.refresh()

    def tick(self, now_s: float) -> float | None:
        if now_s > self._due_s:
            self.refresh()
        return None

    def refresh(self) -> None:
        self._stale = True
        self._due_s = time.monotonic() + _RECHECK_S * random.uniform(0.75, 1)
        if self._fetching is None:
            self._fetching = asyncio.create_task(self._keep_fetching())

    async def _keep_fetching(self) -> None:
        try:
            while self._stale and self._viewers:
                try:
                    await self._fetch()
                    await asyncio.sleep(_QUIET_S)
                except Refusal:
                    self._stale = True
                    await asyncio.sleep(_RETRY_S * random.uniform(0.5, 1))
        except Exception:
            log.exception("snapshot_failed", subject=self.subject)
            for viewer in list(self._viewers):
                viewer.socket.close(1011, "internal_fault")
        finally:
            self._fetching = None

    async def _fetch(self) -> None:
        async with self._turns:
            self._stale = False
            if not self._viewers:
                return
            inbox, self.club_ids = await self._inboxes.read(self.player_id)
        self.named = frozenset(player["id"] for player in players_in(inbox, Inbox))
        frame = framed(msgspec.json.encode({"type": "inbox", **inbox}))
        for viewer, shown in list(self._viewers.items()):
            if shown != hash(frame):
                self._viewers[viewer] = hash(frame)
                viewer.socket.write(frame)
