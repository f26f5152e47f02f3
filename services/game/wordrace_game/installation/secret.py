"""The server's secret. Each day's seeds and word come from it, and so do ids that never vary."""

import hmac
import secrets
from dataclasses import dataclass

import structlog

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.ids import id_from
from wordrace_shared.contracts.losses import RESTORE, SECRET_LOST, SECRET_LOST_KEY
from wordrace_shared.log.jetstream import open_log
from wordrace_shared.log.state_log import StateLog
from wordrace_shared.nats import streams
from wordrace_shared.nats.bus import Bus
from wordrace_shared.runtime.clock import Clock

from ..aggregate import Draft, LastValue
from ..store.repository import Repository
from .switch import Switch

SECRET_KEY = "serversecret"
SECRET_IS_LOST = (
    "Data is lost: the server's secret. With a new one each Daily has other letters and can be "
    "played again, and the matches of past tournaments can't be found."
)

log = structlog.get_logger()


@dataclass(frozen=True, repr=False)
class Secret:
    value: bytes

    def digest(self, *parts: object) -> bytes:
        return hmac.digest(self.value, "/".join(map(str, parts)).encode(), "sha256")

    def derived_id(self, *parts: object) -> str:
        """The same on every worker, and not to be guessed from outside."""
        return id_from(self.digest("id", *parts))


async def load_secret(bus: Bus, clock: Clock, switch: Switch) -> Secret:
    """The first worker ever to start makes it."""

    async def decision(draft: Draft[str, str]) -> None:
        if draft.before is not None:
            return
        if await _was_lost(bus):
            log.error(SECRET_LOST, detail=f"{SECRET_IS_LOST} {RESTORE}")
            await streams.append(bus, subjects.state(SECRET_LOST_KEY), b"true", None)
        else:
            # Having no secret is what marks an installation as new, so this comes first.
            await switch.switch_on_newest()
        draft.add(secrets.token_hex(32))

    stored = Repository(LastValue[str](), StateLog(bus, str.encode, bytes.decode), clock)
    return Secret(bytes.fromhex(await stored.change(SECRET_KEY, decision)))


async def _was_lost(bus: Bus) -> bool:
    """Nothing is played before there is a secret. It is sought last, as it may be brand new."""
    event_log = await open_log(bus)
    for partition in range(event_log.partitions):
        if (await event_log.info(partition)).state.messages:
            return not await streams.last(bus, subjects.STATE_STREAM, subjects.state(SECRET_KEY))
    return False
