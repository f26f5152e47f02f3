"""One gateway's parts, and what passes between them."""

import asyncio
import contextlib

import msgspec

from wordrace_shared.contracts.commands import GetSigningKey, GetVersion
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.nats.bus import Message
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.runtime.settings import Settings

from .backend import peers
from .backend.database import Database
from .backend.peers import Audiences, OtherAudiences, PlayerChanged
from .backend.services import Backend
from .limits import Limiter
from .players import tokens
from .players.credentials import Credentials
from .players.directory import Directory, Document
from .sockets.boards import Boards
from .sockets.open_sockets import OpenSockets
from .sockets.room import Sources
from .sockets.rooms import Rooms

_READY_TIMEOUT_S = 1.5
_KEY_RETRY_S = 0.25
_RECHECK_PERIOD_S = 45


class Gateway:
    def __init__(
        self, settings: Settings, clock: Clock, backend: Backend, database: Database
    ) -> None:
        self.settings, self.clock, self.backend, self.database = settings, clock, backend, database
        self.ask, self.tell, self.query = backend.ask, backend.tell, backend.query
        self.sells_pro = bool(settings.stripe_payment_link and settings.stripe_webhook_secret)
        self.limiter = Limiter(enabled=settings.rate_limits == "on")
        self.credentials = Credentials(database)
        self.directory = Directory(database)
        self.open_sockets = OpenSockets(limited=self.limiter.enabled)
        self.rooms = Rooms(backend, Sources(backend.ask, self.directory.fill, clock))
        self.boards = Boards(backend)
        self.started = False
        self._id = new_id()
        self._audiences = OtherAudiences()
        self._recheck_due = asyncio.Event()
        backend.bus.on_reconnect(self._nats_returned)

    async def start(self) -> None:
        """Call it once the bus is connected."""
        await self.backend.game.start()
        await self.backend.bus.subscribe(peers.PLAYERS, self._hear_player)
        await self.backend.bus.subscribe(peers.AUDIENCES, self._hear_audiences)
        self.started = True

    async def named(self, reply: bytes) -> Document:
        document: Document = msgspec.json.decode(reply)
        await self.directory.fill(document)
        return document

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
        key = bytes.fromhex(msgspec.json.decode(await self.ask(GetSigningKey()), type=str))
        self.credentials.signing_key = key
        return key

    def announce(self, change: PlayerChanged) -> None:
        """This gateway acts at once, so that the caller's next request sees the change."""
        change.sender = self._id
        self.backend.bus.post(peers.PLAYERS, msgspec.json.encode(change))
        self._apply(change)

    def _hear_player(self, message: Message) -> None:
        change = msgspec.json.decode(message.data, type=PlayerChanged)
        if change.sender != self._id:
            self._apply(change)

    def _apply(self, change: PlayerChanged) -> None:
        self.credentials.forget(change.player_id, change.ended, change.banned)
        self.open_sockets.dismiss(change.player_id, change.ended, is_banned=bool(change.banned))
        if change.renamed:
            self.directory.forget(change.player_id)
            self.rooms.refresh_seating(change.player_id)

    def spectators(self, match_id: str) -> int:
        return self.rooms.spectators(match_id) + self._audiences.count(match_id)

    def _hear_audiences(self, message: Message) -> None:
        audiences = msgspec.json.decode(message.data, type=Audiences)
        if audiences.sender != self._id:
            self._audiences.hear(audiences)

    async def keep_telling_audiences(self) -> None:
        while True:
            await asyncio.sleep(peers.AUDIENCE_PERIOD_S)
            audiences = Audiences(self._id, self.rooms.audiences(peers.MAX_AUDIENCES))
            self.backend.bus.post(peers.AUDIENCES, msgspec.json.encode(audiences))

    def _nats_returned(self) -> None:
        self.rooms.refresh_all()
        self.boards.refresh_all()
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
                self.rooms.refresh_doubtful_names()
                with contextlib.suppress(Refusal):
                    await self.open_sockets.recheck(self.credentials)
            # A restore into new servers brings its own key.
            with contextlib.suppress(Refusal):
                await self._fetch_key()
