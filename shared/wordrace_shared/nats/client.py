"""nats-py's client, less two queues. This reaches inside it, so pyproject.toml bounds its version.

It would pass a message that arrives through a subscription's queue and task, and one that leaves
through a flusher's. Each costs a turn of the event loop, and a move crosses them six times.
"""

from collections.abc import Callable
from typing import Any

from nats.aio import client
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from .transport import Transport


class Client(client.Client):
    def __init__(self) -> None:
        super().__init__()
        self._handlers: dict[int, Callable[[Msg], None]] = {}
        self._gathering = False

    async def listen(
        self, subject: str, queue: str, handler: Callable[[Msg], None]
    ) -> Subscription:
        """The handler is called as each message is read. It must neither block nor raise."""
        self._handlers[self._sid + 1] = handler
        return await self.subscribe(subject, queue)

    def gather(self) -> None:
        """Hold back what is published, until `send`."""
        self._gathering = True

    async def send(self) -> None:
        """Write at once, unless the connection is behind. Then the flusher waits for it."""
        self._gathering = False
        if not (self._pending and self.is_connected):
            return
        if isinstance(self._transport, Transport) and self._transport.is_idle():
            pending, self._pending, self._pending_data_size = self._pending, [], 0
            self._transport.writelines(pending)
        elif self._flush_queue is not None and self._flush_queue.empty():
            await self._flush_pending()

    async def _flush_pending(self, force_flush: bool = False) -> Any:
        if force_flush or not self._gathering:
            return await super()._flush_pending(force_flush)
        return None

    async def _process_msg(
        self, sid: int, subject: bytes, reply: bytes, data: bytes, headers: bytes
    ) -> None:
        if handler := self._handlers.get(sid):
            parsed = await self._process_headers(headers) if headers else None
            handler(Msg(self, subject.decode(), reply.decode(), data, parsed))

    def _remove_sub(self, sid: int, max_msgs: int = 0) -> None:
        self._handlers.pop(sid, None)
        super()._remove_sub(sid, max_msgs)
