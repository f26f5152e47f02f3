"""Whether a player is hidden from the boards, as a banned or an erased one is."""

from wordrace_shared.contracts.commands import HidePlayer
from wordrace_shared.contracts.events import DamagedEntry, Event, PlayerHidden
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

        await self._stored.run(self._key_of(command.player_id), decision)
        return version

    async def is_hidden(self, player_id: str) -> bool:
        """Damage to this entry must not take the player's matches with it."""
        try:
            last = await self._stored.find(self._key_of(player_id))
        except DamagedEntry:
            return False
        return isinstance(last, PlayerHidden) and last.hidden

    def _key_of(self, player_id: str) -> str:
        return log_key("player", self._secret.derived_id("player", player_id))
