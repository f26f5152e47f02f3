"""Whether the last check failed. It sees damage that `status` alone can't."""

from contextlib import suppress

from wordrace.backup import messages
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.condition import CHECK_FAILED_KEY, Trouble
from wordrace_shared.contracts.errors import NoReply, Refusal
from wordrace_shared.nats import streams
from wordrace_shared.nats.bus import Bus

_FAILED = Trouble(
    "check_failed",
    "The last `wordrace check` found a fault. Do as it says, and run it again until it passes.",
)


async def trouble(bus: Bus) -> Trouble | None:
    return _FAILED if await messages.last_state(bus, CHECK_FAILED_KEY) == b"true" else None


async def note(bus: Bus, *, failed: bool) -> None:
    """A log that is too full or too damaged for the note mustn't cost the host the report."""
    with suppress(NoReply, Refusal):
        if failed != bool(await trouble(bus)):
            said = b"true" if failed else b"false"
            await streams.append(bus, subjects.state(CHECK_FAILED_KEY), said, None)
