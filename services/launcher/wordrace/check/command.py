"""`wordrace check`: reads everything that is stored, and names what fails."""

from typing import NamedTuple

from wordrace.backup import messages, player_rows
from wordrace.check.entries import EntryAudit
from wordrace.check.losses import find_losses
from wordrace_shared.runtime.settings import Settings


class Report(NamedTuple):
    text: str
    passed: bool


async def check(settings: Settings) -> Report:
    async with (
        messages.connected(settings.nats_url) as bus,
        player_rows.connected(settings.database_url) as database,
    ):
        losses, audit = await find_losses(bus, database), await EntryAudit.start(bus, database)
        for name in await messages.log_states(bus):
            async for message in messages.read(bus, name):
                audit.see(message.subject, message.body)
    details = [trouble.detail for trouble in (*losses, *audit.troubles())]
    return Report("\n".join(details) or "Every entry of the log can be read.", not details)
