"""The routes by which players find each other."""

from collections.abc import AsyncGenerator, Sequence

from wordrace_shared.wire.inbox import BotList, Inbox, MarkRead, OnlineBot
from wordrace_shared.wire.players import Player, PlayerList

from .live_inbox import InboxChanges
from .session import Session, checked_id


class RivalRoutes(Session):
    async def find_players(self, name: str) -> list[Player]:
        return (await self.get("/players", PlayerList, name=name)).players

    async def online_bots(self) -> list[OnlineBot]:
        return (await self.get("/bots", BotList)).bots

    async def block(self, player_id: str) -> None:
        await self._send("PUT", f"/me/blocks/{checked_id(player_id, 'player')}")

    async def unblock(self, player_id: str) -> None:
        await self._send("DELETE", f"/me/blocks/{checked_id(player_id, 'player')}")

    async def inbox(self) -> Inbox:
        return await self.get("/me/inbox", Inbox)

    async def mark_read(self, ids: Sequence[str] | None = None) -> Inbox:
        """With no ids, everything."""
        body = MarkRead(None if ids is None else tuple(ids))
        return await self._ask("POST", "/me/inbox/read", Inbox, body)

    async def follow_inbox(self, games: Sequence[str] = ()) -> AsyncGenerator[Inbox, None]:
        """The inbox now and after each change. Meanwhile a bot is listed as playing `games`."""
        url = self._socket_url("/me", games=",".join(games) or None)
        async with InboxChanges(url, self._credentials(), self._patience_s) as changes:
            while True:
                yield await changes.next()
