"""Whether a player is hidden from the boards, as a banned or an erased one is."""

from wordrace_shared.contracts.commands import HidePlayer
from wordrace_shared.contracts.events import Event, PlayerHidden
from wordrace_shared.log.interface import Log
from wordrace_shared.runtime.clock import Clock

from ..aggregate import Draft, LastValue
from ..installation.secret import Secret
from ..store.keys import log_key
from ..store.repository import Repository


class Visibility:
    def __init__(self, log: Log[Event], clock: Clock, secret: Secret) -> None:
        self._stored = Repository(LastValue[Event](), log, clock)
        self._secret = secret

    async def set(self, command: HidePlayer) -> int | None:
        """None once it is stored, or else the number of entries that the command should follow."""
        event, version = PlayerHidden(command.player_id, command.hidden), None

        def decision(draft: Draft[Event, Event]) -> None:
            nonlocal version
            version = None if command.after in (None, draft.version) else draft.version
            # An entry that changes nothing still shuts out the commands that were sent before it.
            if version is None and (command.after is not None or draft.before != event):
                draft.add(event)

        key = log_key("player", self._secret.derived_id("player", command.player_id))
        await self._stored.run(key, decision)
        return version
