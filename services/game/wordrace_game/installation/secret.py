"""The server's secret. Each day's seeds and word come from it, and so do ids that never vary."""

import hmac
import secrets
from dataclasses import dataclass

from wordrace_shared.contracts.ids import id_from
from wordrace_shared.log.state_log import StateLog
from wordrace_shared.nats.bus import Bus
from wordrace_shared.runtime.clock import Clock

from ..aggregate import Draft, LastValue
from ..store.repository import Repository
from .switch import Switch

SECRET_KEY = "serversecret"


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
        if draft.before is None:
            # Having no secret is what marks an installation as new, so this comes first.
            await switch.switch_on_newest()
            draft.add(secrets.token_hex(32))

    stored = Repository(LastValue[str](), StateLog(bus, str.encode, bytes.decode), clock)
    return Secret(bytes.fromhex(await stored.change(SECRET_KEY, decision)))
