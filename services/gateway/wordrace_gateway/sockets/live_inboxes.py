"""Every inbox that this gateway has a socket on: what makes one stale, and which are bots'."""

import asyncio
from collections.abc import Collection, Iterator
from itertools import islice

import msgspec

from wordrace_shared.contracts import subjects
from wordrace_shared.nats.bus import Bus, Message

from ..backend import peers
from ..rivals.inbox import Inboxes
from .inbox_topic import InboxTopic
from .topics import Topics

_FETCHED_AT_ONCE = 3


class LiveInboxes:
    def __init__(self, bus: Bus, topics: Topics, inboxes: Inboxes) -> None:
        self._bus, self._topics, self._inboxes = bus, topics, inboxes
        self._turns = asyncio.Semaphore(_FETCHED_AT_ONCE)

    async def start(self) -> None:
        await self._bus.subscribe(peers.INBOXES, self._hear_player)
        await self._bus.subscribe(subjects.CLUB_INBOXES, self._hear_clubs)

    def topic(self, player_id: str, bot_games: list[str]) -> InboxTopic:
        """If a bot has several sockets, its latest says which games it plays."""
        topic = self._find(player_id) or InboxTopic(player_id, self._inboxes, self._turns)
        topic.bot_games = bot_games
        return topic

    def bots(self) -> dict[str, list[str]]:
        online = ((each.player_id, each.bot_games) for each in self._all() if each.bot_games)
        return dict(islice(online, peers.MAX_BOTS))

    def announce(self, player_id: str) -> None:
        """For a change that the log knows nothing of. Every gateway hears it, this one too."""
        self._bus.post(peers.INBOXES, player_id.encode())

    def refresh_clubs(self, club_ids: Collection[str]) -> None:
        for topic in self._all():
            if not topic.club_ids.isdisjoint(club_ids):
                topic.refresh()

    def refresh_name(self, player_id: str) -> None:
        for topic in self._all():
            if player_id in topic.named:
                topic.refresh()

    def _hear_player(self, message: Message) -> None:
        if topic := self._find(message.data.decode()):
            topic.refresh()

    def _hear_clubs(self, message: Message) -> None:
        self.refresh_clubs(msgspec.json.decode(message.data, type=set[str]))

    def _find(self, player_id: str) -> InboxTopic | None:
        topic = self._topics.find(subjects.player_inbox(player_id))
        return topic if isinstance(topic, InboxTopic) else None

    def _all(self) -> Iterator[InboxTopic]:
        return self._topics.of_kind(InboxTopic)
