"""Which rules and events this installation has switched on. See `contracts/formats.py`."""

import msgspec

from wordrace_shared.contracts import formats
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.formats import Formats
from wordrace_shared.log.state_log import StateLog
from wordrace_shared.nats.bus import Bus
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.runtime.settings import SettingsError

from ..aggregate import Draft, LastValue
from ..store.repository import Repository


class Switch:
    def __init__(self, bus: Bus, clock: Clock) -> None:
        log = StateLog(bus, msgspec.json.encode, msgspec.json.Decoder(Formats).decode)
        self._stored = Repository(LastValue[Formats](), log, clock)
        self._known = formats.FIRST

    async def current(self) -> Formats:
        """What this worker may write. It costs a read only until all that it knows is on."""
        newest = formats.NEWEST
        if not self._known.covers(newest):
            self._known = await self._stored.find(formats.SWITCH_KEY) or formats.FIRST
        return Formats(min(self._known.rules, newest.rules), min(self._known.events, newest.events))

    async def switch_on(self, wanted: Formats) -> Formats:
        if not formats.NEWEST.covers(wanted):
            detail = f"A game service knows only {formats.NEWEST}. Upgrade it first."
            raise Refusal(409, "not_switched_on", detail)

        def decision(draft: Draft[Formats, Formats]) -> None:
            now = draft.before or formats.FIRST
            if not now.covers(wanted):
                draft.add(Formats(max(now.rules, wanted.rules), max(now.events, wanted.events)))

        self._known = await self._stored.run(formats.SWITCH_KEY, decision) or formats.FIRST
        return self._known

    async def switch_on_newest(self) -> None:
        await self.switch_on(formats.NEWEST)

    async def require_known(self) -> None:
        """A worker that can't read what the others write must not start."""
        self._known = await self._stored.find(formats.SWITCH_KEY) or formats.FIRST
        if not formats.NEWEST.covers(self._known):
            raise SettingsError(
                f"This installation has switched on {self._known}, and this release knows only "
                f"{formats.NEWEST}. Upgrade Wordrace."
            )
