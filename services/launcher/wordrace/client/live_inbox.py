"""The socket of a player's inbox."""

from wordrace_shared.wire.inbox import Inbox, InboxFrame

from .follower import Follower
from .frames import INBOX


class InboxChanges(Follower):
    _dialect = INBOX
    _usage = "Follow an inbox only with `async for inbox in client.follow_inbox()`."
    _fresh: Inbox | None = None

    async def next(self) -> Inbox:
        """Waits until there has been a change since the last call."""
        await self._wait(lambda: self._fresh)
        inbox, self._fresh = self._fresh, None
        assert inbox is not None
        return inbox

    def _fold(self, frame: object) -> None:
        if isinstance(frame, InboxFrame):
            self._fresh = Inbox(frame.items, frame.unread, frame.racing)
