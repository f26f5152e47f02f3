"""Reads and writes the messages of whole streams."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import islice
from time import monotonic

import msgspec

from wordrace.backup.format import Message
from wordrace.errors import LaunchError
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.errors import NoReply
from wordrace_shared.nats import streams
from wordrace_shared.nats.bus import Bus
from wordrace_shared.nats.follower import Follower
from wordrace_shared.nats.unreadable import next_readable

CONNECT_TIMEOUT_S = 5
TIMEOUT_S = 30
BATCH = 256


class _Names(msgspec.Struct):
    streams: list[str] | None = None


@asynccontextmanager
async def connected(url: str) -> AsyncIterator[Bus]:
    async with AsyncExitStack() as held:
        try:
            async with asyncio.timeout(CONNECT_TIMEOUT_S):
                bus = await held.enter_async_context(Bus(url, "admin"))
        except TimeoutError:
            raise LaunchError("Can't reach NATS. Check its address, user and password.") from None
        try:
            yield bus
        except NoReply as error:
            raise LaunchError(
                f"NATS failed at: {error}. Check that it is up, and that its user is admin."
            ) from None


async def names(bus: Bus, subject: str) -> list[str]:
    """The streams that store `subject`, which may have wildcards."""
    found = await streams.api(bus, "STREAM.NAMES", {"subject": subject}, _Names, TIMEOUT_S)
    return found.streams or []


async def state(bus: Bus, stream: str) -> streams.StreamState:
    found = await streams.api(bus, f"STREAM.INFO.{stream}", None, streams.StreamInfo, TIMEOUT_S)
    return found.state


async def log_states(bus: Bus) -> dict[str, streams.StreamState]:
    return {name: await state(bus, name) for name in await names(bus, "wr.log.>")}


async def partitions(bus: Bus) -> int:
    """How many the log was made with, even if some are lost. It is 0 if there is no log."""
    for name in await names(bus, "wr.log.>"):
        if found := await streams.info(bus, name):
            return int(found.config["metadata"]["partitions"])
    return 0


async def read(bus: Bus, stream: str, last_seq: int | None = None) -> AsyncIterator[Message]:
    """Every message up to `last_seq`, or up to now. It fails rather than skip one."""
    if last_seq is None:
        last_seq = (await state(bus, stream)).last_seq
    async for stored in read_stored(bus, stream, last_seq):
        yield Message.of(stored.subject, stored.data)


async def read_stored(bus: Bus, stream: str, last_seq: int) -> AsyncIterator[streams.Stored]:
    async with Follower(bus, stream) as follower:
        position, heard_s = 0, monotonic()
        while position < last_seq:
            batch = await follower.take(0.1)
            for stored in batch:
                if stored.sequence <= last_seq:
                    yield stored
            if batch:
                position, heard_s = batch[-1].sequence, monotonic()
                continue
            # The last ones may have been deleted, as a finished match's deadline is.
            following = await next_readable(bus, stream, position)
            if following is None or following.sequence > last_seq:
                return
            if monotonic() - heard_s > TIMEOUT_S:
                raise NoReply(stream)


async def load(bus: Bus, messages: Iterable[Message]) -> None:
    """One connection's messages are stored in order, so a batch needn't wait for each in turn."""
    remaining = iter(messages)
    while batch := list(islice(remaining, BATCH)):
        sent = (bus.request(message.subject, message.body, TIMEOUT_S) for message in batch)
        for reply in await asyncio.gather(*sent):
            if error := msgspec.json.decode(reply).get("error"):
                raise LaunchError(f"NATS refused a message: {error['description']}.")


async def delete_streams(bus: Bus) -> None:
    for subject in ("wr.log.>", subjects.ALL_STATE, subjects.ALL_DUE):
        for name in await names(bus, subject):
            await streams.api(bus, f"STREAM.DELETE.{name}", None, dict, TIMEOUT_S)
