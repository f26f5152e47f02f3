"""Tells moderators what the host's `status` command reads from NATS, which no gateway may."""

from datetime import UTC, datetime

from wordrace_shared.contracts.wellness import judge_backups
from wordrace_shared.log.upkeep import read_upkeep
from wordrace_shared.nats.bus import Bus
from wordrace_shared.runtime.settings import Settings
from wordrace_shared.wire.status import Status


async def upkeep(bus: Bus, settings: Settings) -> Status:
    status = Status()
    made_at = await read_upkeep(bus, status)
    judge_backups(status, made_at if settings.backup_keep else None, datetime.now(UTC))
    return status
