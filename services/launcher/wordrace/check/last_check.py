"""Notes whether the last check failed. It sees damage that `status` alone can't."""

from contextlib import suppress

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.condition import CHECK_FAILED_KEY
from wordrace_shared.contracts.errors import NoReply, Refusal
from wordrace_shared.log.upkeep import check_trouble
from wordrace_shared.nats import streams
from wordrace_shared.nats.bus import Bus


async def note(bus: Bus, *, failed: bool) -> None:
    """A log that is too full or too damaged for the note mustn't cost the host the report."""
    with suppress(NoReply, Refusal):
        if failed != bool(await check_trouble(bus)):
            said = b"true" if failed else b"false"
            await streams.append(bus, subjects.state(CHECK_FAILED_KEY), said, None)
