"""Finds the far side of a compressed block that is damaged.

NATS can't read any of such a block, but goes on counting its messages. A consumer stops there for
good, and a request for the next message is told that there is none.
"""

from ..contracts import subjects
from . import streams
from .bus import Bus
from .streams import Stored

# Strides are short beside the way already gone, and beside a block, so none passes a sound block.
_STRIDES_TO_DOUBLE = 8
_LONGEST_STRIDE = 1000
_ANY = ">"


async def next_readable(bus: Bus, stream: str, after: int) -> Stored | None:
    """The first message past that sequence which can be read, whatever lies between."""
    if found := await streams.next_after(bus, stream, _ANY, after):
        return found
    info = await streams.info(bus, stream)
    if info is None or stream == subjects.DUE_STREAM:  # Its gaps are deletions.
        return None
    reached = after
    while reached + 1 < info.state.last_seq:
        stride = min(1 + (reached - after) // _STRIDES_TO_DOUBLE, _LONGEST_STRIDE)
        reached = min(reached + stride, info.state.last_seq - 1)
        if found := await streams.next_after(bus, stream, _ANY, reached):
            return await next_up_to(bus, stream, _ANY, after, found.sequence)
    return None


async def next_up_to(bus: Bus, stream: str, subject: str, after: int, until: int) -> Stored | None:
    """The same for one subject, whose message at `until` is known to be readable."""
    if found := await streams.next_after(bus, stream, subject, after):
        return found
    low, high = after, until
    while high - low > 1:
        middle = (low + high) // 2
        if nearer := await streams.next_after(bus, stream, subject, middle):
            high, found = middle, nearer
        else:
            low = middle
    # What seemed to be missing may only have been on its way.
    return await streams.next_after(bus, stream, subject, after) or found
