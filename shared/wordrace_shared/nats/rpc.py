"""Requests and replies between services."""

from collections.abc import Awaitable, Callable
from typing import Any

import msgspec
import structlog
from msgspec import Raw, Struct

from ..contracts import subjects
from ..contracts.errors import NoReply, Refusal, busy, unavailable
from ..contracts.queries import Query
from ..runtime.tasks import Tasks
from .bus import Bus, Message, Subscription

log = structlog.get_logger()
encode = msgspec.json.Encoder().encode


class _Reply(Struct, omit_defaults=True):
    ok: Raw = Raw(b"null")
    refusal: tuple[int, str, str] | None = None


_decode_reply = msgspec.json.Decoder(_Reply).decode


def encode_answer(value: object) -> bytes:
    return encode({"ok": value})


def encode_refusal(refusal: Refusal) -> bytes:
    return encode(_Reply(refusal=(refusal.status, refusal.code, refusal.detail)))


def decode_reply(data: bytes) -> Raw:
    """The answer's JSON. A refusal is raised."""
    reply = _decode_reply(data)
    if reply.refusal is not None:
        raise Refusal(*reply.refusal)
    return reply.ok


def as_refusal(error: Exception) -> Refusal:
    """What to tell the caller. Call it where the error is caught, so that a fault is logged."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, NoReply):
        return unavailable("The log")
    log.exception("request_failed")
    return Refusal(503, "internal_fault", "Something went wrong on our side. Try again later.")


async def reply_with(bus: Bus, reply: str, work: Awaitable[object]) -> None:
    try:
        data = encode_answer(await work)
    except Exception as error:
        data = encode_refusal(as_refusal(error))
    if reply:
        bus.post(reply, data)


async def serve(
    bus: Bus,
    subject: str,
    answer: Callable[[bytes], Awaitable[object]],
    tasks: Tasks,
    max_tasks: int = 1000,
) -> Subscription:
    """Answer requests side by side. Each goes to one of the processes that serve the subject."""

    def take(message: Message) -> None:
        if len(tasks) < max_tasks:
            tasks.spawn(reply_with(bus, message.reply, answer(message.data)))
        elif message.reply:
            bus.post(message.reply, encode_refusal(busy()))

    return await bus.subscribe(subject, take, queue="servers")


async def ask_leaderboard(bus: Bus, query: Query[Any], timeout_s: float = 2.0) -> Raw:
    """Ask twice at most, since another process may answer where one has just died."""
    for _ in range(2):
        try:
            data = await bus.request(subjects.QUERY, encode(query), timeout_s)
        except NoReply:
            continue
        return decode_reply(data)
    raise unavailable("The leaderboard")
