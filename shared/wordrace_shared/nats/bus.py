"""The one module that speaks to nats-py, with `client` and `transport`.

Delivery is at most once. Whatever is sent while the connection is down, or beyond a bound, is
dropped, and a call that is dropped fails, so callers must be safe to retry. Handlers are plain
functions that run in order of arrival and must not block.
"""

import asyncio
import contextlib
import itertools
import random
from collections import deque
from collections.abc import Callable
from enum import Enum, auto
from time import monotonic
from typing import Self

import structlog
from nats import errors
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription as NatsSubscription

from ..contracts import subjects
from ..contracts.errors import NoReply
from ..contracts.ids import new_id
from ..runtime.settings import SettingsError, required
from . import transport
from .append_gate import AppendGate
from .client import Client

MAX_OUTBOX = 100_000
MAX_CALLS = 50_000
EXPIRY_TICK_S = 0.1
NO_RESPONDERS = "503"


class Silence(Enum):
    """Why a call has no reply."""

    TIMED_OUT = auto()
    NOBODY_LISTENS = auto()
    DISCONNECTED = auto()
    TOO_MANY_CALLS = auto()


Message = Msg
Handler = Callable[[Message], None]
OnReply = Callable[[Message | Silence], None]
Headers = dict[str, str] | None

log = structlog.get_logger()
transport.install()


def status_of(message: Message) -> str | None:
    """The code of a message that comes from the server itself."""
    return message.headers.get("Status") if message.headers else None


class Subscription:
    def __init__(self, bus: "Bus", subject: str, handler: Handler, queue: str) -> None:
        self._bus = bus
        self._subject = subject
        self._handler = handler
        self._queue = queue
        self._inner: NatsSubscription | None = None

    async def attach(self, client: Client) -> None:
        def deliver(message: Message) -> None:
            try:
                self._handler(message)
            except Exception:
                log.exception("handler_failed", subject=message.subject)

        # A client that has closed is replaced, and every subscription attached again.
        with contextlib.suppress(errors.ConnectionClosedError):
            self._inner = await client.listen(self._subject, self._queue, deliver)

    async def close(self) -> None:
        self._bus.subscriptions.discard(self)
        if self._inner is not None:
            with contextlib.suppress(errors.Error):
                await self._inner.unsubscribe()


class Bus:
    """Use it as `async with Bus(url, service) as bus`, which waits until NATS is up."""

    def __init__(self, url: str, service: str) -> None:
        self._servers = [part.strip() for part in required(url, "WORDRACE_NATS_URL").split(",")]
        random.shuffle(self._servers)
        self._service = service
        self._client = Client()
        self._replies = self.new_inbox()
        self._tokens = itertools.count()
        self._calls: dict[str, tuple[float, OnReply, Silence]] = {}
        self._outbox: deque[tuple[str, bytes, str, Headers]] = deque()
        self._posted = asyncio.Event()
        self._before_sending: list[Callable[[], None]] = []
        self._on_reconnect: list[Callable[[], None]] = []
        self._tasks: list[asyncio.Task[None]] = []
        self._last_error = ""
        self.subscriptions: set[Subscription] = set()
        self.append_gate = AppendGate()
        # Rises whenever messages may have been missed.
        self.epoch = 0

    async def __aenter__(self) -> Self:
        await self._connect()
        await self.subscribe(f"{self._replies}.*", self._take_reply)
        self._tasks = [asyncio.create_task(job()) for job in (self._pump, self._expire, self._heal)]
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.flush()
        for task in self._tasks:
            task.cancel()
        await self._close_client()

    async def change_node(self) -> None:
        """Reconnect, trying this node last."""
        if url := self._client.connected_url:
            log.warning("nats_node_left", host=url.hostname, port=url.port)
            self._servers.sort(key=lambda server: url.netloc in server)
            await self._close_client()

    async def _close_client(self) -> None:
        with contextlib.suppress(errors.Error, OSError, TimeoutError):
            await asyncio.wait_for(self._client.close(), 2)

    @property
    def connected(self) -> bool:
        return self._client.is_connected

    @property
    def has_other_nodes(self) -> bool:
        return len(self._servers) > 1

    @property
    def server_version(self) -> tuple[int, int, int]:
        if not self.connected:  # nats-py would say 0.0.0.
            raise NoReply("NATS is not connected.")
        version = self._client.connected_server_version
        return version.major, version.minor, version.patch

    @property
    def jetstream_is_off(self) -> bool:
        """As this node said when we connected. nats-py has no public way to ask."""
        return self.connected and not self._client._server_info.get("jetstream")

    def new_inbox(self) -> str:
        return f"{subjects.inbox(self._service)}.{new_id()}"

    def on_reconnect(self, callback: Callable[[], None]) -> None:
        """Call back whenever messages may have been missed."""
        self._on_reconnect.append(callback)

    async def subscribe(self, subject: str, handler: Handler, queue: str = "") -> Subscription:
        """The server has the subscription before anything that is sent after this returns."""
        subscription = Subscription(self, subject, handler, queue)
        self.subscriptions.add(subscription)
        await subscription.attach(self._client)
        return subscription

    def post(self, subject: str, data: bytes, reply: str = "", headers: Headers = None) -> None:
        """Publish, in order."""
        if len(self._outbox) < MAX_OUTBOX:
            self._outbox.append((subject, data, reply, headers))
            self._posted.set()

    def before_sending(self, callback: Callable[[], None]) -> None:
        """Call back once, at the last moment when a post still leaves with this turn's."""
        self._before_sending.append(callback)
        self._posted.set()

    def new_reply_subject(self) -> str:
        return f"{self._replies}.{next(self._tokens)}"

    def call(
        self,
        subject: str,
        data: bytes,
        on_reply: OnReply,
        timeout_s: float,
        headers: Headers = None,
    ) -> None:
        """Make a request with no task or future. `on_reply` runs once, after this has returned."""
        reply_to = self.new_reply_subject()
        if self.expect(reply_to, on_reply, timeout_s):
            self.post(subject, data, reply_to, headers)

    def expect(self, reply_to: str, on_reply: OnReply, timeout_s: float) -> bool:
        """Like `call`, for a request that the caller is to send itself if this returns true."""
        if len(self._calls) >= MAX_CALLS:
            asyncio.get_running_loop().call_soon(on_reply, Silence.TOO_MANY_CALLS)
            return False
        if not self._client.is_connected:
            self._calls[reply_to] = (0.0, on_reply, Silence.DISCONNECTED)
            return False
        self._calls[reply_to] = (monotonic() + timeout_s, on_reply, Silence.TIMED_OUT)
        return True

    def answer(self, reply_to: str, heard: bytes | Silence) -> None:
        """Settle a call whose outcome has been learnt in some other way."""
        if call := self._calls.pop(reply_to, None):
            call[1](heard if isinstance(heard, Silence) else Msg(self._client, reply_to, "", heard))

    def wait(self, reply_to: str, on_reply: OnReply, timeout_s: float) -> None:
        """From a call's `on_reply`, go on listening at its subject without sending anything."""
        self._calls[reply_to] = (monotonic() + timeout_s, on_reply, Silence.TIMED_OUT)

    def forget(self, reply_to: str) -> None:
        self._calls.pop(reply_to, None)

    async def request(
        self, subject: str, data: bytes, timeout_s: float = 2.0, headers: Headers = None
    ) -> bytes:
        future: asyncio.Future[Message | Silence] = asyncio.get_running_loop().create_future()

        def settle(heard: Message | Silence) -> None:
            if not future.done():
                future.set_result(heard)

        self.call(subject, data, settle, timeout_s, headers)
        heard = await future
        if isinstance(heard, Silence):
            raise NoReply(subject)
        return heard.data

    async def flush(self) -> None:
        """Wait, briefly, until the server has what was posted."""
        await self._drain_outbox()
        if self.connected:
            with contextlib.suppress(errors.Error, TimeoutError):
                await self._client.flush(1)

    async def _connect(self) -> None:
        try:
            await self._client.connect(
                self._servers,
                name=self._service,
                dont_randomize=True,
                error_cb=self._note_error,
                reconnected_cb=self._reconnected,
                inbox_prefix=subjects.inbox(self._service),
                max_reconnect_attempts=-1,
                reconnect_time_wait=0.2,  # type: ignore[arg-type]  # It is passed to sleep().
                ping_interval=2,
                max_outstanding_pings=3,
            )
        except (errors.Error, ValueError) as error:
            raise SettingsError(f"WORDRACE_NATS_URL is not valid: {error}.") from None

    async def _note_error(self, error: Exception) -> None:
        if repr(error) != self._last_error:
            self._last_error = repr(error)
            log.warning("nats_error", error=str(error) or type(error).__name__)

    async def _reconnected(self) -> None:
        self._last_error = ""
        log.info("nats_reconnected")
        # The replies to these went to the old connection.
        self._fail(dict.fromkeys(self._calls, Silence.DISCONNECTED))
        self._tell_missed()

    def _tell_missed(self) -> None:
        self.epoch += 1
        for callback in self._on_reconnect:
            callback()

    def _take_reply(self, message: Message) -> None:
        if call := self._calls.pop(message.subject, None):
            call[1](Silence.NOBODY_LISTENS if status_of(message) == NO_RESPONDERS else message)

    def _fail(self, calls: dict[str, Silence]) -> None:
        for reply_to, why in calls.items():
            if call := self._calls.pop(reply_to, None):
                try:
                    call[1](why)
                except Exception:
                    log.exception("handler_failed")

    async def _drain_outbox(self) -> None:
        while self._before_sending:
            try:
                self._before_sending.pop()()
            except Exception:
                log.exception("handler_failed")
        client = self._client
        client.gather()
        while self._outbox:
            subject, data, reply, headers = self._outbox.popleft()
            if self._client.is_connected:
                try:
                    await self._client.publish(subject, data, reply, headers)
                except (errors.Error, OSError) as error:
                    await self._note_error(error)
                except Exception:
                    log.exception("publish_failed", subject=subject)  # The pump must outlive it.
        await client.send()

    async def _pump(self) -> None:
        while True:
            await self._posted.wait()
            self._posted.clear()
            await self._drain_outbox()

    async def _expire(self) -> None:
        while True:
            await asyncio.sleep(EXPIRY_TICK_S)
            now = monotonic()
            self._fail({key: why for key, (due, _, why) in self._calls.items() if due <= now})

    async def _heal(self) -> None:
        """nats-py closes for good on most errors from the server, such as a slow consumer."""
        while True:
            await asyncio.sleep(0.5)
            if self._client.is_closed:
                self._client = Client()
                await self._connect()
                for subscription in list(self.subscriptions):
                    await subscription.attach(self._client)
                await self._reconnected()
