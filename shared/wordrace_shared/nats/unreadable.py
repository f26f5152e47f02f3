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


async def next_readable(bus: Bus, stream: str, after: int) -> Stored | None:
    """The first message past that sequence which can be read, whatever lies between."""

    async def first_past(sequence: int) -> Stored | None:
        return await streams.next_after(bus, stream, ">", sequence)

    if found := await first_past(after):
        return found
    info = await streams.info(bus, stream)
    if info is None or stream == subjects.DUE_STREAM:  # Its gaps are deletions.
        return None
    low = high = after
    while found is None:
        if high + 1 >= info.state.last_seq:
            return None
        stride = min(1 + (high - after) // _STRIDES_TO_DOUBLE, _LONGEST_STRIDE)
        low, high = high, min(high + stride, info.state.last_seq - 1)
        found = await first_past(high)
    while high - low > 1:
        middle = (low + high) // 2
        if nearer := await first_past(middle):
            high, found = middle, nearer
        else:
            low = middle
    # What seemed to be missing may only have been on its way.
    return await first_past(after) or found
