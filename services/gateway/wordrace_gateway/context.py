"""One gateway's parts, and what passes between them."""

import asyncio
import contextlib
import functools
import hashlib
import heapq
from collections.abc import Iterator
from typing import Any

import msgspec

from wordrace_shared.contracts import formats, subjects
from wordrace_shared.contracts.commands import GetSigningKey, GetVersion
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.contracts.requests import Request, reply_type
from wordrace_shared.nats.bus import Message
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.runtime.public_url import parse_public_url
from wordrace_shared.runtime.settings import Settings

from .backend import peers
from .backend.board_reads import BoardReads
from .backend.database import Database
from .backend.peers import Audiences, ClubChanged, OtherAudiences, PlayerChanged, Reacted
from .backend.services import Services
from .clubs.access import Access
from .clubs.cache import ClubCache
from .clubs.hidden_names import ClubNames
from .clubs.lookups import Lookups
from .clubs.outbox import Outbox
from .clubs.records import Recorder
from .limit_settings import limiter_from, networks
from .limits import EXEMPT_ORIGIN, Exempt
from .moderation.desk import Desk
from .moderation.overview import Overview
from .players import tokens
from .players.credentials import Credentials
from .players.directory import Directory
from .players.mentions import decode_for_names, players_in
from .rivals.inbox import Inboxes
from .rivals.invitations import Invitations
from .sockets.board_topic import LeaderboardTopic
from .sockets.live_inboxes import LiveInboxes
from .sockets.match_room import MatchRoom
from .sockets.open_sockets import OpenSockets
from .sockets.private_sockets import PrivateSockets
from .sockets.room import Room, Sources
from .sockets.topics import Topics
from .sockets.tournament_room import TournamentRoom
from .storage import StorageMeter

_READY_TIMEOUT_S = 1.5
_KEY_RETRY_S = 0.25
_RECHECK_PERIOD_S = 45


class Gateway:
    def __init__(
        self, settings: Settings, clock: Clock, services: Services, database: Database
    ) -> None:
        self.settings, self.clock = settings, clock
        self.public_url = parse_public_url(settings.public_url)
        self.services, self.database = services, database
        self.ask = services.ask
        self.sells_pro = bool(settings.stripe_payment_link and settings.stripe_webhook_secret)
        self.limiter = limiter_from(settings)
        self.storage = StorageMeter(limiter_from(settings))
        self.exempt_networks = networks(settings.exempt_networks, "WORDRACE_EXEMPT_NETWORKS")
        self.boards = BoardReads(self.named)
        self.credentials = Credentials(database)
        self.directory = Directory(database)
        self.club_cache = ClubCache(database)
        self.access = Access(database, services, self.club_cache)
        self.club_names = ClubNames(services, self.directory, self.club_cache)
        self.lookups = Lookups(database, self.limiter)
        self.outbox = Outbox(database, services, clock)
        self.recorder = Recorder(services, self.club_names)
        self.private_sockets = PrivateSockets(self.access)
        self.open_sockets = OpenSockets(self.limiter)
        ask_once = functools.partial(services.ask_json, patience_s=0)
        self.sources = Sources(services.ask_json, ask_once, self.directory.fill, clock)
        self.topics = Topics(services.subscribe)
        self.invitations = Invitations(database, services, self.limiter)
        self.inboxes = Inboxes(database, services, self.directory)
        self.live_inboxes = LiveInboxes(services.bus, self.topics, self.inboxes)
        self.started = False
        self.id = new_id()
        self._audiences = OtherAudiences()
        self.desk = Desk(database, services, clock, self.announce, self.announce_club)
        self.overview = Overview(database, services, clock, self._audiences)
        self._recheck_due = asyncio.Event()
        services.bus.on_reconnect(self._nats_returned)

    async def start(self) -> None:
        """Call it once the bus is connected."""
        await self.services.game.start()
        await self.services.bus.subscribe(peers.PLAYERS, self._hear_player)
        await self.services.bus.subscribe(peers.AUDIENCES, self._hear_audiences)
        await self.services.bus.subscribe(peers.CLUBS, self._hear_club)
        await self.services.bus.subscribe(peers.REACTIONS, self._hear_reaction)
        await self.live_inboxes.start()
        self.started = True

    async def named(self, request: Request[Any], *, large: bool = False) -> Any:
        """The reply as plain JSON, with every player's name. A `large` one is only to pass on."""
        reply, kind = await self.services.ask_json(request), reply_type(request)
        document = decode_for_names(reply, kind) if large else msgspec.json.decode(reply)
        await self.directory.fill(players_in(document, kind))
        return document

    def origin_of(self, address: str) -> str:
        """Every gateway makes the same of an address, and nobody can work the address out."""
        key = self.credentials.signing_key or b""
        origin = hashlib.blake2b(address.encode(), digest_size=6, key=key).hexdigest()
        return EXEMPT_ORIGIN + origin if isinstance(address, Exempt) else origin

    async def new_token(self, player_id: str) -> str:
        return tokens.new_token(self.credentials.signing_key or await self._fetch_key(), player_id)

    async def game_answers(self) -> bool:
        """A worker can only say that a match is unknown once the log has told it so."""
        try:
            async with asyncio.timeout(_READY_TIMEOUT_S):
                if self.credentials.signing_key is None:
                    await self._fetch_key()
                await self.ask(GetVersion(new_id()))
        except Refusal as refusal:
            return refusal.code == "unknown_match"
        except TimeoutError:
            return False
        return True

    async def fetch_key_soon(self) -> None:
        """The key has to be here before PostgreSQL goes away."""
        while not await self.game_answers():
            await asyncio.sleep(_KEY_RETRY_S)

    async def _fetch_key(self) -> bytes:
        key = bytes.fromhex(await self.ask(GetSigningKey()))
        self.credentials.signing_key = key
        return key

    def announce(self, change: PlayerChanged) -> None:
        """This gateway acts at once, so that the caller's next request sees the change."""
        change.sender = self.id
        self.services.bus.post(peers.PLAYERS, msgspec.json.encode(change))
        self._apply(change)

    def _hear_player(self, message: Message) -> None:
        change = msgspec.json.decode(message.data, type=PlayerChanged)
        if change.sender != self.id:
            self._apply(change)

    def _apply(self, change: PlayerChanged) -> None:
        self.credentials.forget(change.player_id, change.ended, change.banned)
        self.open_sockets.dismiss(change.player_id, change.ended, is_banned=bool(change.banned))
        if change.renamed:
            self.directory.forget(change.player_id)
            for room in self._rooms():
                room.refresh_name(change.player_id)
            self.live_inboxes.refresh_name(change.player_id)
            # Nothing here knows whose names a board's page has.
            for board in self.topics.of_kind(LeaderboardTopic):
                board.refresh()

    def announce_club(self, change: ClubChanged) -> None:
        change.sender = self.id
        self.services.bus.post(peers.CLUBS, msgspec.json.encode(change))
        self._apply_to_club(change)

    def _hear_club(self, message: Message) -> None:
        change = msgspec.json.decode(message.data, type=ClubChanged)
        if change.sender != self.id:
            self._apply_to_club(change)

    def _apply_to_club(self, change: ClubChanged) -> None:
        self.club_cache.forget(change.club_id, names_changed=change.renamed is not None)
        self.private_sockets.recheck(change.club_id)
        self.live_inboxes.refresh_clubs([change.club_id])
        if topic := self.topics.find(subjects.club_view(change.club_id)):
            topic.refresh()
        if change.renamed:
            for room in self.topics.of_kind(TournamentRoom):
                room.refresh_name(change.renamed)

    def react(self, tournament_id: str, emoji: str) -> None:
        """Every gateway hears it, and so does this one."""
        self.services.bus.post(peers.REACTIONS, msgspec.json.encode(Reacted(tournament_id, emoji)))

    def _hear_reaction(self, message: Message) -> None:
        reacted = msgspec.json.decode(message.data, type=Reacted)
        room = self.topics.find(subjects.tournament_view(reacted.tournament_id))
        if isinstance(room, TournamentRoom):
            room.react(reacted.emoji)

    def _rooms(self) -> Iterator[Room | TournamentRoom]:
        yield from self.topics.of_kind(Room)  # type: ignore[type-abstract]  # It makes none.
        yield from self.topics.of_kind(TournamentRoom)

    def spectators(self, match_id: str) -> int:
        room = self.topics.find(subjects.view(match_id))
        own = room.spectators if isinstance(room, MatchRoom) else 0
        return own + self._audiences.count(match_id)

    def bots_online(self) -> dict[str, list[str]]:
        return self._audiences.bots() | self.live_inboxes.bots()

    def _hear_audiences(self, message: Message) -> None:
        audiences = msgspec.json.decode(message.data, type=Audiences)
        if audiences.sender != self.id:
            self._audiences.hear(audiences)
            self.storage.hear(audiences.stored)

    async def keep_telling_audiences(self) -> None:
        while True:
            await asyncio.sleep(peers.AUDIENCE_PERIOD_S)
            races = (room for room in self.topics.of_kind(MatchRoom) if room.listed and room.racing)
            largest = heapq.nlargest(peers.MAX_AUDIENCES, races, key=lambda room: room.spectators)
            counts = {room.match_id: room.spectators for room in largest if room.spectators}
            trouble, bots = self.database.trouble, self.live_inboxes.bots()
            stored = self.storage.take_untold()
            audiences = Audiences(self.id, counts, formats.NEWEST.label, trouble, bots, stored)
            self.services.bus.post(peers.AUDIENCES, msgspec.json.encode(audiences))

    def _nats_returned(self) -> None:
        self.club_cache.forget_all()
        self.topics.refresh_all()
        self._recheck_due.set()

    def database_returned(self) -> None:
        self._recheck_due.set()

    async def keep_rechecking(self) -> None:
        """Puts right what was decided without PostgreSQL, or without an announcement."""
        while True:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._recheck_due.wait(), _RECHECK_PERIOD_S)
            self._recheck_due.clear()
            if self.database.reachable:
                self.private_sockets.recheck_all()
                for room in self._rooms():
                    room.refresh_doubtful_names()
                with contextlib.suppress(Refusal):
                    await self.open_sockets.recheck(self.credentials)
            # A restore into new servers brings its own key.
            with contextlib.suppress(Refusal):
                await self._fetch_key()
